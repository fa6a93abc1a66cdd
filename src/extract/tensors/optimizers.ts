import type { SparseGradient } from './embedding.js';

const [BETA1, BETA2, EPSILON] = [0.9, 0.99, 1e-8];

/** Adam with decoupled weight decay, over plain arrays: tfjs's own costs a dozen kernel calls for each weight. */
export class Adam {
  readonly #moments = new Map<Float32Array, { first: Float32Array; second: Float32Array; steps: number }>();

  constructor(private readonly decay = 0) {}

  step(weights: Float32Array, gradient: ArrayLike<number>, rate: number): void {
    const fresh = (): Float32Array => new Float32Array(weights.length);
    const moments = this.#moments.get(weights) ?? { first: fresh(), second: fresh(), steps: 0 };
    this.#moments.set(weights, moments);
    const { first, second } = moments;
    const steps = ++moments.steps;
    const size = (rate * Math.sqrt(1 - BETA2 ** steps)) / (1 - BETA1 ** steps);
    const shrink = 1 - rate * this.decay;
    for (let i = 0; i < weights.length; i++) {
      const g = gradient[i]!;
      const m = (first[i] = BETA1 * first[i]! + (1 - BETA1) * g);
      const v = (second[i] = BETA2 * second[i]! + (1 - BETA2) * g * g);
      weights[i] = weights[i]! * shrink - (size * m) / (Math.sqrt(v) + EPSILON);
    }
  }
}

/** Damps a row's first steps, so that a feature seen once can't memorise its one example. */
const INITIAL_ACCUMULATOR = 1e-3;

/** Adagrad with one accumulator a row, so that a step costs only the rows that its batch touched. */
export class RowAdagrad {
  readonly #accumulators = new Map<Float32Array, Float32Array>();

  step(table: Float32Array, { rows, width }: SparseGradient, rate: number): void {
    const accumulators =
      this.#accumulators.get(table) ?? new Float32Array(table.length / width).fill(INITIAL_ACCUMULATOR);
    this.#accumulators.set(table, accumulators);
    for (const [row, gradient] of rows) {
      let squares = 0;
      for (let i = 0; i < width; i++) squares += gradient[i]! * gradient[i]!;
      const size = rate / Math.sqrt((accumulators[row]! += squares / width));
      for (let i = 0, to = row * width; i < width; i++) table[to + i]! -= size * gradient[i]!;
    }
  }
}
