import { expect, test } from 'vitest';
import { TRAINING_DEFAULTS } from '../../src/app/settings.js';
import { range } from '../../src/core/lists.js';
import { Random } from '../../src/core/random.js';
import { evaluateLearning } from '../../src/evaluate/learning/comparisons.js';
import { runRounds } from '../../src/evaluate/learning/rounds.js';
import { withSwaps } from '../../src/evaluate/learning/swaps.js';
import { simulateReview } from '../../src/evaluate/learning/verdicts.js';
import { pairedInterval } from '../../src/evaluate/metrics.js';
import { en } from '../../src/lang/en/index.js';
import { GivenEncoder } from '../../src/train/documents.js';
import { reread } from '../../src/train/reread.js';
import { Targets } from '../../src/train/targets.js';
import { encoder, starter } from '../support/encoder.js';
import { labelledPainters } from '../support/painters.js';

const pages = await labelledPainters(48);

test("a swap gives a label another item of its page, with that one's sentences", () => {
  const random = new Random(1);
  for (const page of pages) {
    const [[before], [after]] = [page.labels, withSwaps(page, 1, random).labels];
    const { value, mentions } = page.things[after.value];
    expect([after.value === before.value, value.id[0]]).toEqual([false, 'Q']);
    expect(after.mains).toEqual(mentions.map(({ sentence }) => sentence));
    expect(withSwaps(page, 0, random)).toEqual(page);
  }
});

test('a simulated reviewer gives so many verdicts as the labels would, and leaves no other label', async () => {
  // The knowledge base has every other painter born in the town that she painted.
  const born = pages.slice(0, 8).map((page, n) => {
    const isBirthplace = ({ kind, mentions }) => kind !== 'person' && mentions[0].sentence === 0;
    const value = n % 2 ? page.labels[0].value : page.things.findIndex(isBirthplace);
    const things = page.things.with(page.subject, { ...page.things[page.subject], stated: { P19: 1 } });
    return { ...page, things, labels: [...page.labels, { ...page.labels[0], property: 'P19', value }] };
  });
  const [read] = await reread(born, [starter], new GivenEncoder(encoder, en));
  const judging = { spec: starter.spec, scored: starter.spec, targets: new Targets(born) };
  const verdicts = async (count: number) =>
    (await simulateReview(read, judging, count)).sample.flatMap(({ labels, rejected = [] }) => [
      ...labels.map(({ property, reviewed }) => `${property} ${reviewed}`),
      ...rejected.map(({ property }) => `${property} false`),
    ]);
  expect(await verdicts(100)).toEqual(range(8).map((n) => `P19 ${n % 2 === 0}`));
  expect(await verdicts(3)).toHaveLength(3);
});

test('a paired interval sees a small gain on every page, however much the pages differ', () => {
  const mean = (some: number[]) => some.reduce((a, b) => a + b) / some.length;
  const scores = range(50).map((page) => page % 10);
  const [low, high] = pairedInterval(
    scores.map((score, page) => score + 0.1 + (page % 2) / 100),
    scores,
    mean,
  );
  expect([low > 0.1, high < 0.11]).toEqual([true, true]);
  const [below, above] = pairedInterval(scores, scores.toReversed(), mean);
  expect([below < 0, above > 0]).toEqual([true, true]);
});

test('the filter drops about as many labels as were made wrong, of a property that no starter knows', async () => {
  const { rows } = await evaluateLearning(pages, {
    run: (_, trial) =>
      runRounds(
        trial,
        { from: starter, afresh: trial.afresh, encoder, language: en, hardware: 'wasm' },
        () => undefined,
      ),
    spec: starter.spec,
    settings: { ...TRAINING_DEFAULTS, steps: 12 },
    parts: ['clean', 'gauge'],
    dev: false,
  });
  const [againstNone, ...gauges] = rows;
  expect(gauges.map(({ against }) => Math.round(against.mean / 10))).toEqual([0, 1, 2, 5]);
  for (const { difference } of gauges) expect(Math.abs(difference.mean)).toBeLessThan(8);
  expect(againstNone.figure.mean).toBeGreaterThan(80);
  expect(againstNone.difference.mean).toBeGreaterThanOrEqual(0);
});
