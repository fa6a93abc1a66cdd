import * as tf from '@tensorflow/tfjs-core';
import type { Network } from '../tensors/network.js';

/**
 * Eq. 9, over all the tokens of each group, with a residual connection. `tokens` is [groups, length, hidden], and
 * `mask` is [groups, 1, length]: zero at a token, and far below zero at padding.
 */
export function selfAttention({ dense, spec }: Network, tokens: tf.Tensor3D, mask: tf.Tensor3D): tf.Tensor3D {
  const [groups, length, hidden] = tokens.shape;
  const { heads } = spec.sizes;
  const rows = tf.reshape(tokens, [groups * length, hidden]);
  const project = (kernel: tf.Tensor): tf.Tensor =>
    tf.transpose(tf.reshape(tf.matMul(rows, kernel), [groups, length, heads, hidden / heads]), [0, 2, 1, 3]);
  const queries = project(tf.mul(dense.query, Math.sqrt(heads / hidden)));
  const scores = tf.add(tf.matMul(queries, project(dense.key), false, true), tf.expandDims(mask, 1));
  const mixed = tf.transpose(tf.matMul(tf.softmax(scores), project(dense.value)), [0, 2, 1, 3]);
  const attended = tf.matMul(tf.reshape(mixed, [groups * length, hidden]), dense.attentionOutput);
  return tf.add(tokens, tf.reshape(attended, tokens.shape));
}

/** Eq. 10: each relation's vector picks out the tokens that speak of it. Gives [groups, relations, hidden]. */
export function relationAttention({ dense }: Network, tokens: tf.Tensor3D, mask: tf.Tensor3D): tf.Tensor3D {
  const [groups, length, hidden] = tokens.shape;
  const byToken = tf.matMul(tf.reshape(tokens, [groups * length, hidden]), dense.relations, false, true);
  const scores = tf.transpose(tf.reshape(byToken, [groups, length, -1]), [0, 2, 1]);
  return tf.matMul(tf.softmax(tf.add(scores, mask)), tokens);
}
