import fc from 'fast-check';
import { expect, test } from 'vitest';
import { flipLabels } from '../../src/evaluate/benchmarks/flipped-labels.js';
import { nameLookup } from '../../src/evaluate/benchmarks/name-lookup.js';
import { auc, macroF1, spread } from '../../src/evaluate/metrics.js';
import { split } from '../../src/evaluate/sampling.js';
import { mean, range } from '../../src/core/lists.js';

test('the AUC is the share of pairs in which the right label scores higher, with a tie as a half', () => {
  const labelled = fc.array(fc.record({ score: fc.nat(4), isRight: fc.boolean() }));
  fc.assert(
    fc.property(labelled, (labels) => {
      const [right, wrong] = [true, false].map((wanted) =>
        labels.filter(({ isRight }) => isRight === wanted),
      );
      const pairs = right!.flatMap((a) => wrong!.map((b) => (Math.sign(a.score - b.score) + 1) / 2));
      const found = auc(
        labels.map(({ score }) => score),
        labels.map(({ isRight }) => isRight),
      );
      expect(found).toEqual(pairs.length ? expect.closeTo(mean(pairs)) : NaN);
    }),
    { seed: 1 },
  );
});

test('macro F1 weighs a rare class like a common one, and a spread needs two runs', () => {
  expect(macroF1([0, 0, 0, 0], [0, 0, 0, 1])).toBeCloseTo((6 / 7 + 0) / 2);
  expect([spread([1, 3], 10), spread([1]), spread([1, NaN])]).toEqual([
    { mean: 20, sd: 10 * Math.SQRT2, runs: [10, 30] },
    { mean: 1 },
    undefined,
  ]);
});

test('exactly the share that is asked for gets another class', () => {
  const clean = range(200).map((i) => ({ label: i % 3, choices: [] }));
  const flipped = flipLabels(clean, 3, 0.2, 1);
  expect(flipped.filter(({ label }, i) => label !== clean[i]!.label)).toHaveLength(40);
  expect(new Set(flipped.map(({ label }) => label))).toEqual(new Set([0, 1, 2]));
});

test('a development run touches no subject of the test split', () => {
  const subjects = range(100).map(String);
  const [final, dev] = [split(subjects, String, false), split(subjects, String, true)];
  expect([...dev.train, ...dev.test].sort()).toEqual(final.train.sort());
  expect(final.train.length + final.test.length).toBe(100);
});

test('the lookup goes by the names together, then by each, and then gives the negative class', () => {
  const rows = [
    ['a', 'x', 1],
    ['a', 'y', 2],
    ['b', 'y', 2],
  ] as const;
  const lookup = nameLookup(
    rows.map(([drug, gene, label]) => ({ names: [drug, gene], label })),
    3,
  );
  expect(
    [
      ['a', 'x'],
      ['a', 'y'],
      ['c', 'x'],
      ['c', 'z'],
    ].map(lookup),
  ).toEqual([1, 2, 1, 0]);
});
