import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ChainLayout, CitationChain } from '../../../src/evaluate/citations/chain.js';
import { range, sum } from '../../../src/core/lists.js';
import { Random } from '../../../src/core/random.js';
import { BinaryGraph } from '../../../src/decode/ranking/binary-graph.js';
import { Move } from '../../../src/decode/ranking/move.js';
import { sampleRank } from '../../../src/decode/ranking/sample-rank.js';
import { TRUTHS } from '../../../src/decode/ranking/truth.js';
import { citations } from '../../support/citations.js';

const feature = (index: number, value = 1) => ({
  indices: Int32Array.of(index),
  values: Float32Array.of(value),
});

test("a move's local difference is the difference of the whole scores, and undoing it restores the graph", () => {
  const variables = fc.uniqueArray(fc.nat(4), { minLength: 1, maxLength: 3 });
  const factors = fc.array(
    fc.record({ variables, value: fc.integer({ min: -3, max: 3 }), penalty: fc.nat(3) }),
  );
  const holds = fc.property(
    factors,
    fc.array(fc.tuple(fc.nat(4), fc.nat(1), fc.boolean())),
    (factors, moves) => {
      const graph = new BinaryGraph(
        factors.map((factor) => ({ ...factor, features: feature(0, factor.value) })),
        range(5).map((i) => [(i + 1) % 5, (i + 2) % 5]),
      );
      const score = () =>
        sum(
          factors
            .filter(({ variables }) => variables.every((i) => graph.values[i]))
            .map(({ value, penalty }) => 2 * value - penalty),
        );
      const move = new Move(5);
      for (const [variable, index, undone] of moves) {
        const [values, before] = [[...graph.values], score()];
        move.make(graph, variable, index);
        expect(move.gain({ weights: Float64Array.of(2), enforcement: 1 })).toBeCloseTo(score() - before);
        if (!undone) continue;
        move.undo();
        expect([...graph.values]).toEqual(values);
      }
    },
  );
  fc.assert(holds, { seed: 1 });
});

test("no move raises the score of a chain's Viterbi path", () => {
  const [random, layout] = [new Random(0), new ChainLayout(['author', 'title', 'date'])];
  const { tokens } = citations(1)[0]!;
  const chain = new CitationChain(tokens, layout);
  const scoring = { weights: new Float64Array(layout.size).map(() => random.next() - 0.5), enforcement: 0 };
  chain.infer(scoring);
  const move = new Move(tokens.length);
  const gains = range(tokens.length * chain.movesAt()).map((i) => {
    move.make(chain, i % tokens.length, Math.floor(i / tokens.length));
    move.undo();
    return move.gain(scoring);
  });
  expect([Math.max(...gains), Math.min(...gains) < -1]).toEqual([0, true]);
});

/** Feature 0 is labelled true. Features 1 and 2 start slightly for, and stand only on unlabelled graphs; 2 breaks a constraint. */
test.each([
  ['supervised', 0, 0],
  ['self', 1, 1],
  ['constraints', 0, -1],
  ['self+constraints', 1, -1],
  ['model+constraints', 0, -1],
] as const)(
  'the truth function "%s" moves a harmless weight by sign %i, and a violating one by %i',
  (name, ...signs) => {
    const graphOf = (index: number, penalty = 0) =>
      new BinaryGraph([{ variables: [0], features: feature(index), penalty }], [[]]);
    const start = Float64Array.of(0, 1e-5, 1e-5);
    const { weights } = sampleRank(
      {
        labelled: [{ graph: graphOf(0), labels: { values: Int32Array.of(1), costs: Float32Array.of(1) } }],
        unlabelled: [graphOf(1), graphOf(2, 1)],
        infer: (graph) => graph.assign(0, 1),
      },
      { weights: start, enforcement: 0 },
      {
        truth: TRUTHS[name],
        epochs: { supervised: 5, joint: 20 },
        proposals: 2,
        rate: { labelled: 0.2, unlabelled: 0.1 },
        margin: 1,
        temperature: 1,
      },
      new Random(0),
    );
    expect(weights[0]).toBeGreaterThan(0.9);
    expect([1, 2].map((i) => Math.sign(weights[i]! - start[i]!))).toEqual(signs);
  },
);
