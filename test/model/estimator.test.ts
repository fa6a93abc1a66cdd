import { describe, expect, test } from 'vitest';
import { range } from '../../src/lists.js';
import { MainAgent } from '../../src/model/estimator/main-agent.js';
import { rollOut, type Selection } from '../../src/model/estimator/rollouts.js';
import {
  MAX_SUPPLEMENTARY,
  nextOption,
  poolOf,
  selectedViews,
  SupplementaryAgent,
} from '../../src/model/estimator/supplementary-agent.js';
import type { View } from '../../src/model/features.js';
import { Random } from '../../src/model/random.js';
import { growModel, STREAM_SIZES } from '../../src/model/weights.js';

const signature = { id: 'P1', valueType: 'entity' as const, singleValued: false, roles: [] };
const freshModel = () =>
  growModel(
    {
      v: 1,
      profile: 'stream',
      sizes: { ...STREAM_SIZES, featureRows: 8, filters: 1 },
      properties: [signature, { ...signature, id: 'P2' }],
      roles: [],
      calibration: { relation: 0, role: 0 },
    },
    undefined,
    new Random(1),
  );

const view = (position: number, referents: number[]): View => ({
  sentence: position,
  position,
  tokens: { bags: referents.map(() => []), referents },
  subjectAt: 0,
  valueAt: 0,
  main: false,
  context: [],
});

describe('the main agent', () => {
  const states = (property: number, count: number, x: number, reward: number) =>
    range(count).map(() => ({ property, vector: Float32Array.of(x, 1, 0), reward }));

  test('starts by keeping, and learns for each property which sentences the extractor disbelieves', () => {
    const agent = new MainAgent(freshModel());
    const [wrong, wrongOther] = [states(0, 20, -1, 0.1), states(1, 20, 1, 0.1)];
    const all = [...states(0, 80, 1, 0.9), ...wrong, ...states(1, 80, -1, 0.9), ...wrongOther];
    expect(agent.reject(all, 0.3)).toEqual([]);
    agent.train(all, 200, new Random(1));
    expect(agent.reject(all, 0.3)).toEqual([...wrong, ...wrongOther]);
    expect(agent.reject(all, 0.1)).toHaveLength(20);
  });

  test('drops nothing from a class whose labels are all believed', () => {
    const agent = new MainAgent(freshModel());
    const clean = [...states(0, 50, 1, 0.99), ...states(0, 50, -1, 0.9)];
    agent.train(clean, 200, new Random(1));
    expect(agent.reject(clean, 0.3)).toEqual([]);
  });
});

describe('the supplementary agent', () => {
  const vectors = (useful: number) => (of: View) => Float32Array.of(of.position === useful ? 1 : -1, 1, 0);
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
      return decisions.map(({ option }) => option.view.position);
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
      const keys = selections.map(({ views }) => views.map(({ position }) => position).join());
      expect(new Set(keys).size).toBe(keys.length);
      return selections.map(
        ({ views }) => (views.some(({ position }) => position === 13) ? 1 : 0.4) - 0.1 * views.length,
      );
    };
    const chosen = () => selectedViews(pool, agent.play(pool)).map(({ position }) => position);
    expect(chosen()).toEqual([10, 8, 11, 20]);
    for (let step = 0; step < 300; step++) agent.update(rollOut(agent, [pool], rewardsOf, random));
    expect(chosen()).toEqual([10, 13]);
    expect(agent.mix.beta).toBeGreaterThan(0.5);
  });
});
