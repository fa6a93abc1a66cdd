import * as tf from '@tensorflow/tfjs-core';
import type { Random } from '../random.js';

/**
 * The rows of a matrix at the given indices. `tf.gather` has a gradient that WebAssembly lacks a kernel for; a
 * scatter is the same sum, and every backend has it.
 */
export function gatherRows(matrix: tf.Tensor, rows: Int32Array | number[]): tf.Tensor2D {
  const indices = rows instanceof Int32Array ? rows : Int32Array.from(rows);
  return tf.customGrad<tf.Tensor2D>((x) => ({
    value: tf.gather(x as tf.Tensor2D, tf.tensor1d(indices, 'int32')),
    gradFunc: (dy) => tf.scatterND(tf.tensor2d(indices, [indices.length, 1], 'int32'), dy, matrix.shape),
  }))(matrix);
}

/** Appends a row of zeros for padding to point at. Its index is the matrix's former height. */
export function withZeroRow(matrix: tf.Tensor2D): tf.Tensor2D {
  return tf.concat([matrix, tf.zeros([1, matrix.shape[1]])]);
}

export function dropout<T extends tf.Tensor>(x: T, rate: number, random: Random): T {
  const mask = new Float32Array(x.size);
  for (let i = 0; i < mask.length; i++) mask[i] = random.next() < rate ? 0 : 1 / (1 - rate);
  return tf.mul(x, tf.tensor(mask, x.shape));
}

/** The sum of the binary cross-entropies of `logits`, each times its weight. A weight of zero means unlabelled. */
export function weightedCrossEntropy(logits: tf.Tensor, targets: number[], weights: number[]): tf.Scalar {
  const losses = tf.sub(tf.softplus(logits), tf.mul(logits, tf.tensor(targets, logits.shape)));
  return tf.sum(tf.mul(losses, tf.tensor(weights, logits.shape)));
}
