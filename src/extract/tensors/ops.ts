import * as tf from '@tensorflow/tfjs-core';
import type { Random } from '../../core/random.js';

/** Whether operations are being recorded for a gradient. Reading can take shorter ways. */
export function isLearning(): boolean {
  return tf.engine().state.gradientDepth > 0;
}

/**
 * The rows of a matrix at the given indices, laid out as `shape`. `tf.gather` has a gradient that WebAssembly lacks a
 * kernel for; a scatter is the same sum, and every backend has it.
 */
export function gatherRows<Rows extends tf.Tensor = tf.Tensor2D>(
  matrix: tf.Tensor,
  rows: Int32Array | number[],
  shape = [rows.length],
): Rows {
  const engine = tf.engine();
  const values = rows instanceof Int32Array ? rows : new Int32Array(rows);
  const indices = engine.makeTensor(values, shape, 'int32');
  const gather = (): Rows => engine.runKernel(tf.GatherV2, { x: matrix, indices }, { axis: 0, batchDims: 0 });
  if (!isLearning()) return gather();
  return tf.customGrad<Rows>(() => ({
    value: gather(),
    gradFunc: (dy) => tf.scatterND(engine.makeTensor(values, [...shape, 1], 'int32'), dy, matrix.shape),
  }))(matrix);
}

/** `tf.concat` copies even a lone tensor's gradient. */
export function stacked<T extends tf.Tensor>(parts: T[]): T {
  return parts.length === 1 ? parts[0]! : tf.concat(parts);
}

/** Appends a row of zeros for padding to point at. Its index is the matrix's former height. */
export function withZeroRow(matrix: tf.Tensor2D): tf.Tensor2D {
  return tf.concat([matrix, tf.zeros([1, matrix.shape[1]])]);
}

/** Each draw decides four values, a byte each, so the rate is rounded to 256ths. */
function dropoutMask(size: number, rate: number, random: Random): Float32Array {
  const dropped = Math.round(256 * rate);
  const factors = new Float32Array(256).fill(256 / (256 - dropped), dropped);
  const draws = new Int32Array(Math.ceil(size / 4));
  for (let i = 0; i < draws.length; i++) draws[i] = random.next() * 2 ** 32;
  const [bytes, mask] = [new Uint8Array(draws.buffer), new Float32Array(size)];
  for (let i = 0; i < size; i++) mask[i] = factors[bytes[i]!]!;
  return mask;
}

export function dropout<T extends tf.Tensor>(x: T, rate: number, random: Random): T {
  return tf.mul(x, tf.tensor(dropoutMask(x.size, rate, random), x.shape));
}

/** The sum of the binary cross-entropies of `logits`, each times its weight. A weight of zero means unlabelled. */
export function weightedCrossEntropy(logits: tf.Tensor, targets: number[], weights: number[]): tf.Scalar {
  const losses = tf.sub(tf.softplus(logits), tf.mul(logits, tf.tensor(targets, logits.shape)));
  return tf.sum(tf.mul(losses, tf.tensor(weights, logits.shape)));
}
