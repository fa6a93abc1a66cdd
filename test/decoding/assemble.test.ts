import { expect, test } from 'vitest';
import type { Value } from '../../schemas/value.js';
import { day, ref, statement, year } from '../support/pages.js';
import { decodeReads, type Read } from '../support/readings.js';

const decoded = async (reads: Read[], singleValued = false) =>
  (await decodeReads(reads, { seen: { singleValued } })).findings;

const office = ref('Q2');
const fact = (qualifiers: Record<string, Value>, value = office) => ({
  ...statement('P1', value, qualifiers),
  violations: [],
});

test('compatible readings merge, keep the finest date, and pool their evidence', async () => {
  expect(
    await decoded([
      { value: office, roles: [['P580', year(1993)]] },
      {
        value: office,
        confidence: 0.8,
        roles: [
          ['P580', day(1993, 1, 3)],
          ['P582', year(1997), 9],
        ],
      },
      { value: office, confidence: 0.4 },
    ]),
  ).toEqual([
    {
      ...fact({ P580: day(1993, 1, 3), P582: year(1997) }),
      evidence: [
        { sentences: [0], confidence: 0.9 },
        { sentences: [1, 9], confidence: 0.8 },
      ],
    },
  ]);
});

test('a sentence that adds nothing is no evidence, though its score counts', async () => {
  expect(
    await decoded([
      { value: office, confidence: 0.85 },
      { value: office, confidence: 0.99 },
    ]),
  ).toEqual([{ ...fact({}), evidence: [{ sentences: [0], confidence: 0.99 }] }]);
});

test('two terms in one office are two facts, in one sentence or in two', async () => {
  const first: Read['roles'] = [
    ['P580', year(1993)],
    ['P582', year(1997)],
  ];
  const second: Read['roles'] = [
    ['P580', year(2001)],
    ['P582', year(2005)],
  ];
  const terms = [fact({ P580: year(1993), P582: year(1997) }), fact({ P580: year(2001), P582: year(2005) })];
  expect(await decoded([{ value: office, roles: [...first, ...second] }])).toMatchObject(terms);
  expect(
    await decoded([
      { value: office, roles: first },
      { value: office, roles: second },
    ]),
  ).toMatchObject(terms);
});

test('an end belongs to the start before it', async () => {
  const roles: Read['roles'] = [
    ['P580', year(1921)],
    ['P580', year(1930)],
    ['P582', year(1934)],
  ];
  expect(await decoded([{ value: office, roles }])).toMatchObject([
    fact({ P580: year(1921) }),
    fact({ P580: year(1930), P582: year(1934) }),
  ]);
});

test('no fact ends before it starts', async () => {
  const [start, end]: NonNullable<Read['roles']> = [
    ['P580', year(2001)],
    ['P582', year(1997)],
  ];
  expect(await decoded([{ value: office, roles: [start!, end!] }])).toMatchObject([
    fact({ P580: year(2001) }),
  ]);
  expect(
    await decoded([
      { value: office, roles: [start!] },
      { value: office, roles: [end!] },
    ]),
  ).toHaveLength(2);
});

test('a single-valued property keeps its best value, at its finest', async () => {
  const readings = [
    { value: year(1950), confidence: 0.7 },
    { value: year(1952) },
    { value: day(1952, 6, 9), confidence: 0.6 },
  ];
  expect(await decoded(readings, true)).toMatchObject([fact({}, day(1952, 6, 9))]);
  expect(await decoded(readings, false)).toHaveLength(2);
});
