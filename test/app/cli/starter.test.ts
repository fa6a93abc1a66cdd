import { beforeAll, describe, expect, test } from 'vitest';
import { readModelFolder } from '../../../connectors/files/model-folder.js';
import { packaged } from '../../../src/app/package.js';
import { termOf } from '../../../src/graph/terms.js';
import { sum } from '../../../src/core/lists.js';
import { attempt, factstream, linesOf, parseFacts, SAMPLE, statusOf } from '../../support/cli.js';
import { scratchFile, scratchFolder } from '../../support/scratch.js';

const BY_DEFAULT = { env: { FACTSTREAM_MODEL: undefined } };

async function claims(name: string, text: string, ...flags: string[]) {
  const facts = parseFacts(await factstream(['extract', scratchFile(name, text), ...flags], BY_DEFAULT));
  const shown = ({ property, value }) => `${property} ${termOf(value).node.year ?? termOf(value).node.label}`;
  return facts.map((fact) => `${fact.subject.label}: ${[fact, ...fact.qualifiers].map(shown).join(', ')}`);
}

const BIOGRAPHY =
  'Ingrid Solvang (born 14 March 1951) is a Norwegian marine biologist. She was born in Bergen. ' +
  'Her father was born in Narvik in 1920. She earned a PhD from Stanford University in 1981. ' +
  'She never taught at Harvard University.';

test('the starter takes at most 35 MB, and knows at least 130 properties by name', () => {
  const { spec, weights, encoder } = readModelFolder(packaged('starter'));
  expect(sum([weights, ...Object.values(encoder)].map(({ length }) => length))).toBeLessThan(35e6);
  expect(spec.properties.filter(({ id, label }) => label !== id).length).toBeGreaterThanOrEqual(130);
});

test("with no training, it reads a scientist's birth and schooling, and nothing that is denied or her father's", async () => {
  const found = await claims('life.txt', BIOGRAPHY);
  expect(found).toEqual(
    expect.arrayContaining([
      'Ingrid Solvang: P569 1951',
      'Ingrid Solvang: P19 Bergen',
      'Ingrid Solvang: P69 Stanford University, P512 PhD, P582 1981',
    ]),
  );
  expect(found.join()).not.toMatch(/Narvik|1920|Harvard/);
});

describe("in a politician's article", () => {
  const text =
    "'''Tom Avery''' is an American politician. He held a seat in the [[Ohio House of Representatives]] from 1993 to " +
    '1997 and from 2001 to 2005. In 2006 he ran for the [[United States Senate]], but lost. Avery attended ' +
    '[[Kenyon College]]. He graduated with a [[Bachelor of Arts]].';
  let found: string[];
  beforeAll(async () => void (found = await claims('avery.wiki', text, '--title', 'Tom Avery')));

  test('it reads a list of terms, and no attempt', () => {
    expect(found.filter((claim) => claim.includes(': P39 ')).sort()).toEqual([
      'Tom Avery: P39 Ohio House of Representatives, P580 1993, P582 1997',
      'Tom Avery: P39 Ohio House of Representatives, P580 2001, P582 2005',
    ]);
  });

  // A known fault of these weights, which starter/README.md names.
  test.fails('it reads a qualifier in a later sentence', () => {
    expect(found).toContain('Tom Avery: P69 Kenyon College, P512 Bachelor of Arts');
  });
});

test('it reads facts between any two things in a report', async () => {
  const text =
    'Acme Robotics was founded by Peter Lindqvist in 1998. The prize went to Jane Roe, a graduate of Yale University.';
  expect(await claims('news.txt', text)).toEqual(
    expect.arrayContaining([
      'Acme Robotics: P112 Peter Lindqvist',
      'Acme Robotics: P571 1998',
      'Jane Roe: P69 Yale University',
    ]),
  );
});

test('a stream starts from it, and training on the sample makes it forget nothing that the sample lacks', async () => {
  const data = ['--data', scratchFolder()];
  const news = () => claims('news.txt', 'Acme Robotics was founded by Peter Lindqvist in 1998.', ...data);
  const before = await news();
  const input = scratchFile('in.jsonl', linesOf(SAMPLE.revisions).slice(0, 50).join('\n'));
  await factstream(
    ['run', '--input', input, '--wikidata', SAMPLE.wikidata, '--steps', '24', ...data],
    BY_DEFAULT,
  );
  expect(await statusOf(data)).toMatchObject({ model: { epoch: 2 } });
  expect([before.length > 1, await news()]).toEqual([true, before]);
}, 400_000);

test('a choice that only a first model can follow is refused, and not ignored', async () => {
  const run = [
    'run',
    '--input',
    SAMPLE.edits,
    '--data',
    scratchFolder(),
    '--model',
    'starter',
    '--profile',
    'paper',
  ];
  expect(await attempt(run)).toMatchObject({ code: 2, stderr: expect.stringContaining('--model none') });
});
