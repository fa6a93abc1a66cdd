import { expect, test } from 'vitest';
import type { Value } from '../../schemas/value.js';
import { decode } from '../../src/facts/decode.js';
import { day, ref, statement, year } from '../support/pages.js';

interface Read {
  value: Value;
  confidence?: number;
  /** A role, its value, and the sentence that has it if that is not the main one. */
  roles?: [string, Value, number?][];
}

/** Decodes readings of one property, whose main sentences are numbered from 0. */
function decoded(readings: Read[], singleValued = false) {
  const referents = [{ value: ref('Q1'), name: '', types: [], mentions: 1 }];
  const number = (value: Value) => referents.push({ value, name: '', types: [], mentions: 1 }) - 1;
  const candidates = readings.map(({ value }, main) => ({
    referent: number(value),
    occurrence: 0,
    main,
    supplementary: [],
  }));
  const read = readings.map(({ confidence = 0.9, roles = [] }, i) => ({
    candidate: i,
    property: 'P1',
    confidence,
    selected: [i, 8, 9],
    roles: roles.map(([role, value, sentence = i]) => ({
      role,
      sentence,
      referent: number(value),
      confidence: 0.95,
    })),
  }));
  return decode({ referents, sentences: [], candidates }, read, [
    { id: 'P1', valueType: 'entity', singleValued, roles: [] },
  ]);
}

const office = ref('Q2');
const fact = (qualifiers: Record<string, Value>, value = office) => statement('P1', value, qualifiers);

test('compatible readings merge, keep the finest date, and pool their evidence', () => {
  expect(
    decoded([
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

test('a sentence that adds nothing is no evidence, though its score counts', () => {
  expect(
    decoded([
      { value: office, confidence: 0.85 },
      { value: office, confidence: 0.99 },
    ]),
  ).toEqual([{ ...fact({}), evidence: [{ sentences: [0], confidence: 0.99 }] }]);
});

test('two terms in one office are two facts, in one sentence or in two', () => {
  const first: Read['roles'] = [
    ['P580', year(1993)],
    ['P582', year(1997)],
  ];
  const second: Read['roles'] = [
    ['P580', year(2001)],
    ['P582', year(2005)],
  ];
  const terms = [fact({ P580: year(1993), P582: year(1997) }), fact({ P580: year(2001), P582: year(2005) })];
  expect(decoded([{ value: office, roles: [...first, ...second] }])).toMatchObject(terms);
  expect(
    decoded([
      { value: office, roles: first },
      { value: office, roles: second },
    ]),
  ).toMatchObject(terms);
});

test('an end belongs to the start before it', () => {
  const roles: Read['roles'] = [
    ['P580', year(1921)],
    ['P580', year(1930)],
    ['P582', year(1934)],
  ];
  expect(decoded([{ value: office, roles }])).toMatchObject([
    fact({ P580: year(1921) }),
    fact({ P580: year(1930), P582: year(1934) }),
  ]);
});

test('no fact ends before it starts', () => {
  const [start, end]: NonNullable<Read['roles']> = [
    ['P580', year(2001)],
    ['P582', year(1997)],
  ];
  expect(decoded([{ value: office, roles: [start!, end!] }])).toMatchObject([fact({ P580: year(2001) })]);
  expect(
    decoded([
      { value: office, roles: [start!] },
      { value: office, roles: [end!] },
    ]),
  ).toHaveLength(2);
});

test('a single-valued property keeps its best value, at its finest', () => {
  const readings = [
    { value: year(1950), confidence: 0.7 },
    { value: year(1952) },
    { value: day(1952, 6, 9), confidence: 0.6 },
  ];
  expect(decoded(readings, true)).toMatchObject([fact({}, day(1952, 6, 9))]);
  expect(decoded(readings, false)).toHaveLength(2);
});
