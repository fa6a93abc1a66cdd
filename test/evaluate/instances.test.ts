import { expect, test } from 'vitest';
import { snippetsOf } from '../../src/evaluate/benchmarks/google-re-instances.js';
import { groupOf, masksOf, PubmedRecord } from '../../src/evaluate/benchmarks/pubmed-instances.js';
import { readCapitals } from './documents.js';

const record = (drug: string, other: string) =>
  PubmedRecord.parse({
    fold: 0,
    label: 'None',
    tokens: `${drug} beat ${other}/placebo . cells with x9 y grew on ${drug} .`.split(' '),
    sentences: [
      [0, 4],
      [4, 12],
    ],
    entities: [
      { type: 'drug', start: 0, end: 1, text: drug },
      { type: 'mutation', start: 6, end: 8, text: 'x9 y' },
    ],
  });

test('with names masked, no mention of any name tells two instances apart', () => {
  const records = [record('orlinib', 'tarnumab'), record('tarnumab', 'orlinib')];
  const [masked, shown] = [masksOf(records), undefined].map((masks) =>
    records.map((each) => groupOf(each, masks)),
  );
  expect(masked![0]).toEqual(masked![1]);
  expect(shown![0]).not.toEqual(shown![1]);
  expect(shown![0]!.map(({ tokens, valueAt }) => [tokens.bags.length, valueAt])).toEqual([
    [4, 0],
    [7, 2],
  ]);
});

test("a proposed fact's value is its date, its marked name, or the name that its id's snippets share", async () => {
  const proposals = [
    ['Runa_Holm', '1871-05', 'Runa Holm (born 3 May 1871) retired in 1930.'],
    ['Ivar_Ek', '/m/1', 'Ek left Lunsby with a ((NAM: Master of Tides)).'],
    ['Tove_Lind', '/m/2', 'Lind left Lunsby. She died in Velmark.'],
    ['Edda_Voss', '/m/2', 'Voss died in Velmark, far from Istrel.'],
    ['Odile_Tal', '/m/3', 'Tal left Lunsby, and died in Istrel.'],
  ].map(([title, obj, snippet]) => ({
    pred: 'p',
    sub: title!,
    obj: obj!,
    evidences: [{ url: `http://example.org/wiki/${title}`, snippet: snippet! }],
  }));
  const values = (await snippetsOf(proposals, readCapitals)).map(({ page, meant }) =>
    meant.map(({ value }) => page.things[value].value).map((value) => value.time ?? value.label),
  );
  expect(values).toEqual([
    ['+1871-05-03T00:00:00Z'],
    ['Master of Tides'],
    ['Velmark'],
    ['Velmark'],
    ['Lunsby', 'Istrel'],
  ]);
});
