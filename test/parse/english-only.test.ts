import { expect, test } from 'vitest';
import { describeStatus } from '../../src/app/format.js';
import { Tally } from '../../src/app/tally.js';
import { SILENT } from '../../src/core/ports/logger.js';
import { readStatus } from '../../src/monitor/status.js';
import { readProse } from '../../src/parse/prose.js';
import { revisionOf } from '../../src/parse/revision.js';
import { line, openPipeline } from '../support/pipeline.js';

const proseOf = (...paragraphs: string[]) =>
  readProse(
    revisionOf({
      source: 'news',
      pageId: 1,
      timestamp: '2024-03-06',
      format: 'text',
      text: paragraphs.join('\n\n'),
    }),
  );

const GERMAN = 'Halm AB ist eine Reederei mit Sitz in Lunsby.';

test.each([
  [GERMAN, 'German'],
  ['Runa Holm est née à Lunsby en 1950. Elle a fondé Halm AB.', 'French'],
  ['Halm AB es una empresa naviera con sede en Lunsby.', 'Spanish'],
  ['Halm AB is een rederij die in 1987 door Runa Holm werd opgericht.', 'Dutch'],
  ['Runa Holm grundade Halm AB år 1987 och bor i Lunsby.', 'Swedish'],
  ['Компания Halm AB была основана в 1987 году и находится в этом городе.', 'Russian'],
  ['Halm AB是一家位于Lunsby的航运公司。', 'Chinese'],
])('%s is left out', (text, language) =>
  expect(proseOf(text)).toMatchObject({ sentences: [], unread: { language, paragraphs: 1 } }),
);

test.each([
  'Société Générale de Lunsby owns Banco del Río Orla.',
  'Runa Holm is a female ski jumper.',
  'Иван Петрович Ленков (Іван Ленків) is a poet.',
  'Ivan Lenkov (Russian: Иван Петрович Ленков), poet',
  'Halm AB buys rival ferry operator Istrel',
  'Her novel "Les jours de la mer grise" was published by Halm in 1990.',
])('%s is read', (text) => expect(proseOf(text).sentences).toMatchObject([{ text }]));

test('a page keeps its English, and a line too short to tell goes with most of it', () => {
  const [short, english] = ['Holm, Lunsby 1950.', 'Halm AB is a shipping company that is based in Lunsby.'];
  const kept = (...paragraphs: string[]) => proseOf(...paragraphs).sentences.map(({ text }) => text);
  expect(kept(english, GERMAN, short)).toEqual([english, short]);
  expect(kept(english, GERMAN, GERMAN, short)).toEqual([english]);
});

test('a run counts what it left out, and names only the first pages', () => {
  const warnings: string[] = [];
  const tally = new Tally({ ...SILENT, warn: (message) => warnings.push(message) });
  const page = { source: 'news', pageId: '1' };
  for (let n = 0; n < 12; n++)
    tally.note({ type: 'built', page, added: [], retracted: [], unread: proseOf(GERMAN, GERMAN).unread });
  expect(String(tally)).toContain('24 paragraphs of 12 pages not in English (German)');
  expect(warnings).toEqual(Array(10).fill(expect.stringContaining('news:1')));
});

test('the status counts the pages that have such text now', async () => {
  const { ports, run } = await openPipeline();
  const page = (pageId: number, text: string, more = {}) => line(text, { pageId, format: 'text', ...more });
  const later = { timestamp: '2024-02-01' };
  await run(...[1, 2, 3, 4].map((id) => page(id, GERMAN)), page(5, 'Halm AB是一家位于Lunsby的航运公司。'));
  await run(
    page(3, 'Halm AB is a firm that is based in Lunsby.', later),
    page(4, '', { ...later, kind: 'delete' }),
  );
  const status = await readStatus(ports.log, ports.graph);
  expect(status.otherLanguages).toEqual({ German: 2, Chinese: 1 });
  expect(describeStatus(status)).toContain('3 pages with text that is not English (German, Chinese)');
});
