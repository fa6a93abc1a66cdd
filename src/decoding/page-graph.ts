import type { Violation } from '../constraints/atom.js';
import { BinaryGraph, type Conjunction } from '../ranking/binary-graph.js';
import { climb } from '../ranking/climb.js';
import type { Scoring } from '../ranking/factor-graph.js';
import { Move } from '../ranking/move.js';
import { factorsOf, type Features } from './features.js';
import type { Hypothesis } from './hypotheses.js';

/** Numbers features as they come, so that named weights and a vector of them can stand for each other. */
export class FeatureIndex {
  readonly #numbers = new Map<string, number>();

  numberOf(name: string): number {
    return this.#numbers.get(name) ?? this.#numbers.set(name, this.#numbers.size).size - 1;
  }

  /** Constraints count in full, since their strengths are in the same log-odds as the scores. */
  scoring(weights: Features): Scoring {
    return {
      weights: new Float64Array([...this.#numbers.keys()].map((name) => weights[name] ?? 0)),
      enforcement: 1,
    };
  }

  named({ weights }: Scoring): Features {
    return Object.fromEntries([...this.#numbers].map(([name, number]) => [name, weights[number]!]));
  }
}

/** A qualifier breaks nothing while its triple is refused. */
export function withOwners(hypotheses: readonly Hypothesis[]): Hypothesis[] {
  return hypotheses.flatMap((one) => (one.owner ? [one, one.owner] : [one]));
}

/** A page's factor graph, with a variable for each hypothesis, in their order. */
export function pageGraph(
  hypotheses: readonly Hypothesis[],
  violations: readonly Violation<Hypothesis>[],
  index: FeatureIndex,
): BinaryGraph {
  const numbers = new Map(hypotheses.map((one, number) => [one, number]));
  const numbered = (some: Hypothesis[]): number[] => some.map((one) => numbers.get(one)!);
  const learned = factorsOf(hypotheses).map(({ hypotheses, features }): Conjunction => {
    const entries = features.filter(([, value]) => value !== 0);
    const indices = new Int32Array(entries.map(([name]) => index.numberOf(name)));
    return {
      variables: numbered(hypotheses),
      features: { indices, values: new Float32Array(entries.map(([, value]) => value)) },
    };
  });
  const rivals = hypotheses.map((): number[] => []);
  const penalties = violations.map(({ atoms, constraint }): Conjunction => {
    const members = numbered(atoms);
    for (const member of members) rivals[member]!.push(...members.filter((other) => other !== member));
    return { variables: numbered(withOwners(atoms)), penalty: constraint.strength };
  });
  return new BinaryGraph([...learned, ...penalties], rivals);
}

/** Accepts each hypothesis in turn, if that raises the score, and never goes back on one. */
export function decideGreedily(graph: BinaryGraph, scoring: Scoring): void {
  const move = new Move(1);
  graph.values.fill(0);
  for (let variable = 0; variable < graph.values.length; variable++) {
    move.make(graph, variable, 0);
    if (move.gain(scoring) < 0) move.undo();
  }
}

export function decideJointly(graph: BinaryGraph, scoring: Scoring): void {
  decideGreedily(graph, scoring);
  climb(graph, scoring);
}

/** For each variable, how much more the page scores with it on than off, while the others stay. */
export function margins(graph: BinaryGraph, scoring: Scoring): number[] {
  const move = new Move(1);
  return Array.from(graph.values, (isOn, variable) => {
    move.make(graph, variable, 0);
    move.undo();
    return (isOn ? -1 : 1) * move.gain(scoring);
  });
}
