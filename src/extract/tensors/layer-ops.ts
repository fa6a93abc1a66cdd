// The gradients that TensorFlow.js would derive for these take twice the passes, and keep every step's tensor.
import * as tf from '@tensorflow/tfjs-core';
import { gatherRows } from './ops.js';

const NORM_EPSILON = 1e-12;

export function gelu(x: tf.Tensor): tf.Tensor {
  return tf.customGrad((_, save) => {
    const cumulative = tf.add(tf.mul(tf.erf(tf.mul(x, Math.SQRT1_2)), 0.5), 0.5);
    const density = tf.exp(tf.add(tf.mul(tf.square(x), -0.5), -0.5 * Math.log(2 * Math.PI)));
    (save as tf.GradSaveFunc)([tf.add(cumulative, tf.mul(x, density))]);
    return { value: tf.mul(x, cumulative), gradFunc: (dy, [slope]) => tf.mul(dy, slope!) };
  })(x);
}

/** Gives each row a mean of 0 and a variance of 1. */
export function normalize(x: tf.Tensor): tf.Tensor {
  const meanOf = (rows: tf.Tensor): tf.Tensor => tf.mean(rows, 1, true);
  return tf.customGrad((_, save) => {
    const centred = tf.sub(x, meanOf(x));
    const scale = tf.rsqrt(tf.add(meanOf(tf.square(centred)), NORM_EPSILON));
    const value = tf.mul(centred, scale);
    (save as tf.GradSaveFunc)([value, scale]);
    const gradFunc = (dy: tf.Tensor, [y, factor]: tf.Tensor[]): tf.Tensor =>
      tf.mul(tf.sub(tf.sub(dy, meanOf(dy)), tf.mul(y!, meanOf(tf.mul(dy, y!)))), factor!);
    return { value, gradFunc };
  })(x);
}

/** Adds each row of a matrix to the row that `into` names, of `height` in all. */
export function sumRows(matrix: tf.Tensor, into: number[], height: number): tf.Tensor2D {
  return tf.customGrad<tf.Tensor2D>(() => ({
    value: tf.scatterND(tf.tensor2d(into, [into.length, 1], 'int32'), matrix, [height, matrix.shape[1]!]),
    gradFunc: (dy) => gatherRows(dy, into),
  }))(matrix);
}
