import { afterEach, expect, test, vi } from 'vitest';
import { Revision } from '../../schemas/revision.js';
import { readProse } from '../../src/parse/prose.js';
import { LIBRARY_TEMPLATES, MAX_LIBRARY_CALLS } from '../../src/parse/wikitext/library.js';

vi.mock('node:module', () => ({
  createRequire: () => (name: string) => (name === 'wtf_wikipedia' ? wtf : load(name)),
}));
const { createRequire } = await vi.importActual<typeof import('node:module')>('node:module');
const load = createRequire(import.meta.url);
const wtf = Object.assign(vi.fn(load('wtf_wikipedia')), load('wtf_wikipedia'));

const page = { source: 'test', pageId: 1, revisionId: 1, timestamp: '2024-01-01T00:00:00.000Z' };
const wiki = (text: string) => readProse(Revision.parse({ ...page, text })).sentences;
const read = (template: string) => wiki(`It was ${template} then.`);
const INCOMPLETE = [{ text: 'It was then.', incomplete: true }];

afterEach(() => vi.mocked(wtf).mockClear());

test.each([
  ['{{pct|1|8|1}}', '12.5%'],
  ['{{decade|1964}}', '1960s'],
  ['{{NZ$|5 million|2010}}', 'NZ$5 million'],
  ['{{death date|1993|2|24|1941|4|12}}', 'February 24, 1993'],
  ['{{start date|1993|02|00}}', 'February 1993'],
  ['{{dts|4 July 1961}}', '4 July 1961'],
  ['{{as of|June 2019|lc=y}}', 'as of June 2019'],
  ['{{lang|de|2=a = b}}', 'a = b'],
  ["''Auk''{{'}}s", "Auk's"],
  ['{{nowrap|undefined}}', 'undefined'],
])('reads %s', (template, shown) => {
  expect(read(template).map(({ text }) => text)).toEqual([`It was ${shown} then.`]);
});

test.each([
  ['{{NFL Year|1996}}', '1996', '1996 NFL season'],
  ['{{rws|Lunsby}}', 'Lunsby', 'Lunsby railway station'],
  ["{{HMNZS|Auk's Pride}}", "HMNZS Auk's Pride", "HMNZS Auk's Pride"],
  ['{{USS|Auk|AM-38}}', 'USS Auk (AM-38)', 'USS Auk (AM-38)'],
  ['{{large|[[Lunsby|the port]]}}', 'the port', 'Lunsby'],
])('links %s', (template, label, title) => {
  expect(read(template)).toMatchObject([
    { text: `It was ${label} then.`, links: [{ start: 7, end: 7 + label.length, title }] },
  ]);
});

test('keeps the bold and the length of an argument, and shows the library neither', () => {
  const words = 'very '.repeat(200);
  expect(read(`{{bigger|'''Ann''' ${words}}}`)).toMatchObject([
    { text: `It was Ann ${words}then.`, bold: [{ start: 7, end: 10 }] },
  ]);
  expect(vi.mocked(wtf).mock.lastCall?.[0].length).toBeLessThan(20);
});

test.each([
  '{{Infobox person|name=Ann}}',
  '{{Navbox|list1=Ann}}',
  '{{hlist|Ann|Dee}}',
  '{{won}}',
  '{{age|1931|2|3}}',
  '{{CURRENTYEAR}}',
  '{{loop|999999999|a}}',
  `{{nowrap${'|a'.repeat(17)}}}`,
])('keeps %s from the library', (template) => {
  expect(read(template)).toMatchObject(INCOMPLETE);
  expect(wtf).not.toHaveBeenCalled();
});

test.each(['{{pct|many|few}}', '{{pct|1|2|999}}', '{{rws}}'])(
  'survives the library failing on %s',
  (template) => {
    expect(read(template)).toMatchObject(INCOMPLETE);
  },
);

test('the library knows every template that it is asked about, and shows no argument twice', () => {
  for (const name of LIBRARY_TEMPLATES) {
    const numbers = read(`{{${name}|1961|7|4|m=2}}`);
    expect([name, numbers.length, numbers[0]?.incomplete]).toEqual([name, name === '!' ? 0 : 1, undefined]);
    expect(read(`{{${name}|A@|B@|C@}}`)[0]?.text ?? '', name).not.toMatch(/(.@).*\1/);
  }
});

test('a page makes a bounded number of calls, and reads the same when they are cached', () => {
  const text = Array.from({ length: MAX_LIBRARY_CALLS + 1 }, (_, at) => `It is {{huge|${at}}} m.`).join(
    '\n\n',
  );
  const sentences = wiki(text);
  expect(sentences.filter(({ incomplete }) => incomplete)).toEqual([sentences.at(-1)]);
  expect(wiki(text)).toEqual(sentences);
  expect(wtf).toHaveBeenCalledTimes(MAX_LIBRARY_CALLS);
});

test('a program that uses the library itself finds it whole', () => {
  expect(Object.keys(wtf)).toEqual(expect.arrayContaining(['fetch', 'extend', 'plugin']));
});
