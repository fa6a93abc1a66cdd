import type { SparseVector } from './sparse-vector.js';

/** Discrete variables and the factors over them, seen a variable at a time. No method may allocate. */
export interface FactorGraph {
  /** The assignment. Only `assign` changes it. */
  readonly values: Int32Array;
  assign(variable: number, value: number): void;
  /** Adds `sign` times the features of the factors that touch the variable. */
  addFeatures(variable: number, sign: number, to: SparseVector): void;
  /** Σ pᵢcᵢ over the constraints that touch the variable, give or take what its value can't change. */
  satisfaction(variable: number): number;
  /** How many moves start at the variable. */
  movesAt(variable: number): number;
  /** Makes one of those moves, by `move.set`. It may set nothing. */
  propose(variable: number, index: number, move: { set(variable: number, value: number): void }): void;
}

/** An assignment scores `weights · features + enforcement · satisfaction`. The paper enforces nothing. */
export interface Scoring {
  weights: Float64Array;
  enforcement: number;
}
