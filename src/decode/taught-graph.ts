import type { Violation } from './constraints/atom.js';
import { at } from '../core/lists.js';
import { BinaryGraph, type Conjunction } from './ranking/binary-graph.js';
import { climb } from './ranking/climb.js';
import type { Scoring } from './ranking/factor-graph.js';
import { Move } from './ranking/move.js';
import { factorsOf } from './features.js';
import type { Hypothesis } from './hypotheses.js';
import type { Features } from './wording.js';

/** Numbers features as they come, so that named weights and a vector of them can stand for each other. */
export class FeatureIndex {
  readonly #numbers = new Map<string, number>();
  /** For each number, the pages that had the feature, and the last of them. */
  readonly #uses: { pages: number; last: number }[] = [];
  #page = 0;

  turnPage(): void {
    this.#page++;
  }

  numberOf(name: string): number {
    const number = this.#numbers.get(name) ?? this.#numbers.set(name, this.#numbers.size).size - 1;
    const use = (this.#uses[number] ??= { pages: 1, last: this.#page });
    if (use.last < this.#page) Object.assign(use, { pages: use.pages + 1, last: this.#page });
    return number;
  }

  /** Constraints count in full, since their strengths are in the same log-odds as the scores. */
  scoring(weights: Features): Scoring {
    return {
      weights: new Float64Array([...this.#numbers.keys()].map((name) => weights[name] ?? 0)),
      enforcement: 1,
    };
  }

  /** The weights of the features that so many pages had. */
  named({ weights }: Scoring, leastPages: number): Features {
    const common = [...this.#numbers].filter(([, number]) => at(this.#uses, number).pages >= leastPages);
    return Object.fromEntries(common.map(([name, number]) => [name, weights[number]!]));
  }
}

/** A qualifier breaks nothing while its triple is refused. */
export function withOwners(hypotheses: readonly Hypothesis[]): Hypothesis[] {
  return hypotheses.flatMap((one) => (one.owner ? [one, one.owner] : [one]));
}

export interface TaughtGraph {
  graph: BinaryGraph;
  /** The hypothesis of each variable. */
  variables: Hypothesis[];
}

/** A subject's factor graph over the hypotheses that weights may move. The others stay as `greedy` has them. */
export function taughtGraph(
  hypotheses: readonly Hypothesis[],
  violations: readonly Violation<Hypothesis>[],
  greedy: ReadonlySet<Hypothesis>,
  index: FeatureIndex,
): TaughtGraph {
  const variables = hypotheses.filter(({ traits }) => traits);
  const numbers = new Map(variables.map((one, number) => [one, number]));
  const numbered = (some: Hypothesis[]): number[] => some.flatMap((one) => numbers.get(one) ?? []);
  const isOpen = (some: Hypothesis[]): boolean =>
    some.some((one) => numbers.has(one)) && some.every((one) => numbers.has(one) || greedy.has(one));

  const learned = factorsOf(hypotheses)
    .filter(({ hypotheses }) => isOpen(hypotheses))
    .map(({ hypotheses, features }): Conjunction => {
      const entries = features.filter(([, value]) => value !== 0);
      const indices = new Int32Array(entries.map(([name]) => index.numberOf(name)));
      return {
        variables: numbered(hypotheses),
        features: { indices, values: new Float32Array(entries.map(([, value]) => value)) },
      };
    });
  const rivals = variables.map((): number[] => []);
  const penalties = violations
    .filter(({ atoms }) => isOpen(withOwners(atoms)))
    .map(({ atoms, constraint }): Conjunction => {
      const members = numbered(atoms);
      for (const member of members) at(rivals, member).push(...members.filter((other) => other !== member));
      return { variables: numbered(withOwners(atoms)), penalty: constraint.strength };
    });
  return { graph: new BinaryGraph([...learned, ...penalties], rivals), variables };
}

/** Turns each variable on in turn, unless that lowers the score, and never goes back on one. */
export function assignInTurn(graph: BinaryGraph, scoring: Scoring): void {
  const move = new Move(1);
  graph.values.fill(0);
  for (let variable = 0; variable < graph.values.length; variable++) {
    move.make(graph, variable, 0);
    if (move.gain(scoring) < 0) move.undo();
  }
}

export function assignJointly(graph: BinaryGraph, scoring: Scoring): void {
  assignInTurn(graph, scoring);
  climb(graph, scoring);
}

/** For each variable, how much more the graph scores with it on than off, while the others stay. */
export function margins(graph: BinaryGraph, scoring: Scoring): number[] {
  const move = new Move(1);
  return Array.from(graph.values, (isOn, variable) => {
    move.make(graph, variable, 0);
    move.undo();
    return (isOn ? -1 : 1) * move.gain(scoring);
  });
}
