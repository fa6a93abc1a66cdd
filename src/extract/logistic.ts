import { sigmoid } from '../core/odds.js';

/** `weights · state + bias`, where the bias is the last weight. */
export function affine(weights: Float32Array, state: ArrayLike<number>): number {
  let total = weights[state.length]!;
  for (let i = 0; i < state.length; i++) total += weights[i]! * state[i]!;
  return total;
}

/** Adds `scale` times the gradient of `affine` to `gradient`. */
export function addAffineGradient(gradient: Float32Array, state: ArrayLike<number>, scale: number): void {
  for (let i = 0; i < state.length; i++) gradient[i]! += scale * state[i]!;
  gradient[state.length]! += scale;
}

export function cosine(a: Float32Array, b: Float32Array): number {
  let [product, squaresA, squaresB] = [0, 0, 0];
  for (let i = 0; i < a.length; i++) {
    product += a[i]! * b[i]!;
    squaresA += a[i]! ** 2;
    squaresB += b[i]! ** 2;
  }
  return product / (Math.sqrt(squaresA * squaresB) || 1);
}

/**
 * The loss gradient, with respect to its logit, of one Bernoulli decision under REINFORCE. The entropy bonus keeps
 * an agent from settling on always or never.
 */
export function reinforce(logit: number, selected: boolean, advantage: number, entropy: number): number {
  const p = sigmoid(logit);
  return -advantage * (Number(selected) - p) + entropy * logit * p * (1 - p);
}
