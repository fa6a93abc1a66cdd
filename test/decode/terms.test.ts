import { expect, test } from 'vitest';
import type { Value } from '../../schemas/value.js';
import { range } from '../../src/core/lists.js';
import { day, ref, year } from '../support/pages.js';
import { decodeReads, factsOf, type Read } from '../support/readings.js';

const office = ref('Q2');
const term = (start: number, end: number): Read['roles'] => [
  ['P580', year(start)],
  ['P582', year(end)],
];
const statementsOf = async (reads: Read[]) =>
  (await decodeReads(reads)).outcomes.flatMap(({ statements }) => statements);
/** The numbers of each fact's sentences. */
const cited = async (reads: Read[]) =>
  (await statementsOf(reads)).map(({ fact }) => fact.evidence[0]!.sentences.join().replace(/[^\d,]/g, ''));

test('compatible readings merge, and keep the finest date', async () => {
  const reads: Read[] = [
    { value: office, roles: [['P580', year(1993)]] },
    {
      value: office,
      confidence: 0.8,
      roles: [
        ['P580', day(1993, 1, 3)],
        ['P582', year(1997), 9],
      ],
    },
  ];
  expect((await decodeReads(reads)).facts).toMatchObject([
    { qualifiers: [{ value: day(1993, 1, 3) }, { value: year(1997) }] },
  ]);
});

test('two terms in one office are two facts, in one sentence or in two, and each cites its own', async () => {
  const [first, second] = [term(1993, 1997)!, term(2001, 2005)!];
  const apart = [
    { value: office, roles: first },
    { value: office, confidence: 0.8, roles: second },
  ];
  for (const reads of [[{ value: office, roles: [...first, ...second] }], apart])
    expect(await factsOf(reads)).toEqual(['Q2 1993 1997', 'Q2 2001 2005']);
  expect(await cited(apart)).toEqual(['0', '1']);
});

test('an end belongs to the start before it', async () => {
  expect(await factsOf([{ value: office, roles: [['P580', year(1921)], ...term(1930, 1934)!] }])).toEqual([
    'Q2 1921',
    'Q2 1930 1934',
  ]);
});

test('an end from one window may come before a start from another', async () => {
  const reads = term(2001, 1997)!.map((role) => ({ value: office, roles: [role] }));
  expect(await factsOf(reads)).toEqual(['Q2 2001', 'Q2 1997']);
});

test('a qualifier in a far sentence is cited with the sentence that it was read with', async () => {
  const far = (confidence: number): Read[] => [
    { value: office, confidence: 0.99 },
    { value: office, confidence, roles: [['P582', year(1997), 9]] },
  ];
  expect(await cited(far(0.8))).toEqual(['1,9']);
  // That sentence alone would not show that the fact holds.
  expect(await cited(far(0.2))).toEqual(['0,1,9']);
});

test('a sentence that lost words yields to a whole one that is likely, though its score counts', async () => {
  const beside = (confidence: number): Read[] => [
    { value: office, confidence: 0.99, incomplete: true },
    { value: office, confidence },
  ];
  expect((await decodeReads(beside(0.7))).facts[0]!.evidence).toMatchObject([
    { sentences: ['Sentence 1.'], confidence: 0.99 },
  ]);
  expect(await cited(beside(0.2))).toEqual(['0']);
});

test('a finer date replaces a year only from a whole sentence that is sure', async () => {
  const kept = async (finer: Partial<Read>): Promise<Value[]> => {
    const reads = [{ value: year(1952) }, { value: day(1952, 6, 9), ...finer }];
    return (await decodeReads(reads)).facts.map(({ value }) => value);
  };
  expect(await kept({ confidence: 0.89 })).toEqual([day(1952, 6, 9)]);
  expect(await kept({ confidence: 0.6 })).toEqual([year(1952)]);
  expect(await kept({ confidence: 0.99, incomplete: true })).toEqual([year(1952)]);
});

test('nothing is cut off, among many subjects or many values of one', async () => {
  const many = range(4000);
  const reads = many.flatMap((i): Read[] => [
    { subject: ref(`Q${i + 10}`), property: 'P569', value: year(1000 + (i % 900)) },
    { value: ref(`Q${i + 10}`), roles: term(1000 + (i % 900), 1001 + (i % 900)) },
    { property: 'P2', value: day(1000 + (i % 1000), 1 + Math.floor(i / 1000), 1) },
  ]);
  expect((await decodeReads(reads)).facts).toHaveLength(reads.length);
});
