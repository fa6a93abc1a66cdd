import type { FactorGraph } from './factor-graph.js';
import type { Move } from './move.js';
import type { SparseVector } from './sparse-vector.js';

/** It counts only while all its variables are on. */
export interface Conjunction {
  variables: readonly number[];
  features?: { indices: Int32Array; values: Float32Array };
  /** The strength of the constraint that they then break. */
  penalty?: number;
}

/** Variables that are on or off. A move flips one, or turns it on and its rivals off. */
export class BinaryGraph implements FactorGraph {
  readonly values: Int32Array;
  readonly #touching: Conjunction[][];

  constructor(
    factors: readonly Conjunction[],
    private readonly rivals: readonly (readonly number[])[],
  ) {
    this.values = new Int32Array(rivals.length);
    this.#touching = rivals.map(() => []);
    for (const { variables, features, penalty } of factors)
      for (const variable of new Set(variables))
        this.#touching[variable]!.push({ variables, features, penalty });
  }

  assign(variable: number, value: number): void {
    this.values[variable] = value;
  }

  addFeatures(variable: number, sign: number, to: SparseVector): void {
    const factors = this.#touching[variable]!;
    for (let i = 0; this.values[variable] && i < factors.length; i++) {
      const { features, variables } = factors[i]!;
      if (!features || !this.#allOn(variables)) continue;
      for (let j = 0; j < features.indices.length; j++)
        to.add(features.indices[j]!, sign * features.values[j]!);
    }
  }

  satisfaction(variable: number): number {
    const factors = this.#touching[variable]!;
    let total = 0;
    for (let i = 0; this.values[variable] && i < factors.length; i++) {
      const { penalty, variables } = factors[i]!;
      if (penalty && this.#allOn(variables)) total -= penalty;
    }
    return total;
  }

  movesAt(variable: number): number {
    return this.rivals[variable]!.length ? 2 : 1;
  }

  propose(variable: number, index: number, move: Move): void {
    if (index === 0) return move.set(variable, 1 - this.values[variable]!);
    const rivals = this.rivals[variable]!;
    for (let i = 0; i < rivals.length; i++) move.set(rivals[i]!, 0);
    move.set(variable, 1);
  }

  #allOn(variables: readonly number[]): boolean {
    for (let i = 0; i < variables.length; i++) if (!this.values[variables[i]!]) return false;
    return true;
  }
}
