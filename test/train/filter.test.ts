import { describe, expect, test } from 'vitest';
import { range } from '../../src/core/lists.js';
import { ceilingOf } from '../../src/train/filter/ceiling.js';
import { typicalities } from '../../src/train/filter/indicators.js';
import { noiseFilter, type FilterSettings } from '../../src/train/filter/noise-filter.js';
import { rollOut, type Selection } from '../../src/train/filter/rollouts.js';
import {
  MAX_SUPPLEMENTARY,
  nextOption,
  poolOf,
  selectedViews,
  SupplementaryAgent,
} from '../../src/extract/supplementary-agent.js';
import type { View } from '../../src/extract/features.js';
import { Random } from '../../src/core/random.js';
import { blankSpec } from '../../src/core/model/profiles.js';
import { growModel } from '../../src/core/model/weights.js';
import { SPEC } from '../support/documents.js';

const freshModel = () => {
  const spec = blankSpec('small', '');
  const sizes = { ...spec.sizes, words: { rows: 8, width: 2 }, filters: 1 };
  return growModel({ ...spec, sizes, properties: SPEC.properties.slice(0, 2) }, undefined, new Random(1));
};

const view = (sentence: number, referents: number[]): View => ({
  sentence,
  tokens: { bags: referents.map(() => []), referents },
  subjectAt: 0,
  valueAt: 0,
  main: false,
  context: [],
});

test.for([0, 0.1, 0.3])(
  'under a weak scorer, about as many labels are in doubt as the %f that are wrong',
  (wrong) => {
    const random = new Random(1);
    const around = (centre: number) => range(12).reduce((total) => total + random.next(), centre - 6);
    const unrelated = range(4000).map(() => ({ logit: around(-6), weight: 1 }));
    // One right label in ten scores below the best twentieth of the unrelated pairs.
    const readings = range(1000).map((n) => around(n < 1000 * wrong ? -6 : -3.1));
    const ceiling = ceilingOf(unrelated, readings)!;
    const doubted = readings.filter((reading) => reading < ceiling).length / 1000;
    expect(Math.abs(doubted - wrong)).toBeLessThan(0.06);
  },
);

describe('the noise filter', () => {
  const states = (property: number, count: number, reward: number) =>
    range(count).map((i) => ({ property, vector: Float32Array.of(i % 2, 1, 0), reward }));
  const open = (settings: Partial<FilterSettings> = {}) =>
    noiseFilter({ filter: 'sde', maxDropShare: 0.3, ...settings }, freshModel(), new Random(1));
  const droppedOf = ({ dropped }: { dropped: boolean[] }) => dropped.flatMap((is, i) => (is ? [i] : []));
  // The second property is barely learned, so its right labels score below the first one's wrong ones.
  const noisy = [
    ...states(0, 80, 0.9),
    ...states(0, 20, 0.1),
    ...states(1, 80, 0.05),
    ...states(1, 20, 0.002),
  ];
  const wrong = range(200).filter((i) => i % 100 >= 80);

  test("the paper's agent learns for each property which sentences the extractor disbelieves", () => {
    const at = (x: number, some: ReturnType<typeof states>) =>
      some.map((state) => ({ ...state, vector: Float32Array.of(x, 1, 0) }));
    const all = [
      ...at(1, states(0, 80, 0.9)),
      ...at(-1, states(0, 20, 0.1)),
      ...at(-1, states(1, 80, 0.9)),
      ...at(1, states(1, 20, 0.1)),
    ];
    const filter = open({ filter: 'sde-paper' });
    filter(all);
    expect(droppedOf(filter(all))).toEqual(wrong);
    expect(
      droppedOf(
        open({ filter: 'sde-paper' })([...at(1, states(0, 50, 0.99)), ...at(-1, states(0, 50, 0.9))]),
      ),
    ).toEqual([]);
  });

  test('it drops what the extractor disbelieves beside the rest of its property, up to a share of each', () => {
    expect(droppedOf(open()(noisy))).toEqual(wrong);
    expect(droppedOf(open({ maxDropShare: 0.1 })(noisy))).toHaveLength(20);
  });

  test('it is not swayed once the extractor has learned the wrong labels by heart', () => {
    const filter = open();
    filter([...states(0, 80, 0.9), ...states(0, 20, 0.01)]);
    expect(droppedOf(filter(states(0, 100, 0.9)))).toEqual(wrong.slice(0, 20));
  });

  test('it drops nothing from a class whose labels are believed alike, however little', () => {
    expect(
      droppedOf(open()([...states(0, 50, 0.99), ...states(0, 50, 0.6), ...states(1, 100, 0.01)])),
    ).toEqual([]);
  });

  test.for(['sde', 'reading'] as const)(
    '%s drops the share of labels that an independent reading refutes, though the extractor believes them',
    (filter) => {
      for (const share of [0, 0.1, 0.2, 0.4]) {
        const random = new Random(1);
        const read = states(0, 200, 0.9).map((state, i) => ({
          ...state,
          reading: i < 200 * share ? -10 + 4 * random.next() : -2 + 8 * random.next(),
        }));
        expect(droppedOf(open({ filter, maxDropShare: 0.5 })(read))).toEqual(range(200 * share));
      }
    },
  );

  test('it drops nothing of a property that the reading barely knows', () => {
    const read = states(0, 100, 0.1).map((state, i) => ({ ...state, reading: -6 - (i % 4) }));
    expect(droppedOf(open()(read))).toEqual([]);
  });

  test('a sentence is the more typical, the nearer it lies to others of its property', () => {
    const odd = { property: 0, vector: Float32Array.of(0, 0, 1), reward: 1 };
    const measured = typicalities(
      [odd, ...states(0, 20, 1), ...states(1, 20, 1).map(() => ({ ...odd, property: 1 }))],
      new Random(1),
    );
    expect(measured.filter((typicality) => typicality < 0)).toEqual([measured[0]]);
  });

  test('the plain filters drop their whole share: of the greatest losses, or by one draw of lots', () => {
    expect(droppedOf(open({ filter: 'small-loss', maxDropShare: 0.2 })(noisy))).toEqual(wrong);
    const random = open({ filter: 'random', maxDropShare: 0.2 });
    const first = droppedOf(random(noisy));
    expect([first.length, droppedOf(random(noisy))]).toEqual([40, first]);
    expect(first).not.toEqual(wrong);
    expect(droppedOf(open({ filter: 'none' })(noisy))).toEqual([]);
  });
});

describe('the supplementary agent', () => {
  const vectors = (useful: number) => (of: View) => Float32Array.of(of.sentence === useful ? 1 : -1, 1, 0);
  const views = [
    view(10, [0, 1]),
    view(11, [0, 2]),
    view(13, [0, 3, 4]),
    view(20, [3, 4, 5]),
    view(8, [0, 6]),
  ];
  const pool = poolOf(views, vectors(13));

  test('sees nearness, variety of entities and likeness to the main sentence', () => {
    const [adjacent, later] = pool.options.map(({ indicators }) => indicators);
    expect(adjacent).toEqual([1, Math.tanh(2 / 4), 1]);
    expect(later).toEqual([Math.exp(-2), Math.tanh(3 / 4), 0]);
  });

  test('goes next to the most uncovered entities, then to the nearest', () => {
    const order = (selected: boolean) => {
      const decisions = [];
      for (let option; (option = nextOption(pool, decisions));) decisions.push({ option, selected });
      return decisions.map(({ option }) => option.view.sentence);
    };
    expect(order(false)).toEqual([20, 13, 11, 8]);
    // Sentence 20 covers all that 13 has.
    expect(order(true)).toEqual([20, 11, 8]);
    expect(order(true)).toHaveLength(MAX_SUPPLEMENTARY);
  });

  test('learns by roll-outs to take the one sentence that is rewarded, and scores each selection once', () => {
    const agent = new SupplementaryAgent(freshModel());
    const random = new Random(1);
    const rewardsOf = (selections: Selection[]) => {
      const keys = selections.map(({ views }) => views.map(({ sentence }) => sentence).join());
      expect(new Set(keys).size).toBe(keys.length);
      return selections.map(
        ({ views }) => (views.some(({ sentence }) => sentence === 13) ? 1 : 0.4) - 0.1 * views.length,
      );
    };
    const chosen = () => selectedViews(pool, agent.play(pool)).map(({ sentence }) => sentence);
    expect(chosen()).toEqual([10, 8, 11, 20]);
    for (let step = 0; step < 300; step++) agent.update(rollOut(agent, [pool], rewardsOf, random));
    expect(chosen()).toEqual([10, 13]);
    expect(agent.mix.beta).toBeGreaterThan(0.5);
  });
});
