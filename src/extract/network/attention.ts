import * as tf from '@tensorflow/tfjs-core';
import type { Network } from '../tensors/network.js';

/**
 * Eq. 9, over all the tokens of each group, with a residual connection. Gives a layer whose `tokens` are
 * [groups, length, hidden], and whose `mask` is [groups, 1, length]: zero at a token, and far below zero at padding.
 */
export function selfAttention({
  dense,
  spec,
}: Network): (tokens: tf.Tensor3D, mask: tf.Tensor3D) => tf.Tensor3D {
  const { heads, hidden } = spec.sizes;
  const kernel = tf.concat([tf.mul(dense.query, Math.sqrt(heads / hidden)), dense.key, dense.value], 1);
  return (tokens, mask) => {
    const [groups, length] = tokens.shape;
    const rows = tf.reshape(tokens, [groups * length, hidden]);
    const projected = tf.reshape(tf.matMul(rows, kernel), [groups, length, 3 * heads, hidden / heads]);
    const [queries, keys, values] = tf.split(tf.transpose(projected, [2, 0, 1, 3]), 3) as [
      tf.Tensor,
      tf.Tensor,
      tf.Tensor,
    ];
    const weights = tf.softmax(tf.add(tf.matMul(queries, keys, false, true), mask));
    const mixed = tf.reshape(tf.transpose(tf.matMul(weights, values), [1, 2, 0, 3]), rows.shape);
    return tf.reshape(tf.add(rows, tf.matMul(mixed, dense.attentionOutput)), tokens.shape);
  };
}

/**
 * Eq. 10: each relation's vector picks out the tokens that speak of it. Gives [groups, relations, hidden], for all the
 * model's relations, or for each group's own if `relations` is [groups, relations, hidden].
 */
export function relationAttention(
  { dense }: Network,
  tokens: tf.Tensor3D,
  mask: tf.Tensor3D,
  relations?: tf.Tensor3D,
): tf.Tensor3D {
  const [groups, length, hidden] = tokens.shape;
  const scoreAll = (): tf.Tensor => {
    const byToken = tf.matMul(tf.reshape(tokens, [groups * length, hidden]), dense.relations, false, true);
    return tf.transpose(tf.reshape(byToken, [groups, length, -1]), [0, 2, 1]);
  };
  const scores = relations ? tf.matMul(relations, tokens, false, true) : scoreAll();
  return tf.matMul(tf.softmax(tf.add(scores, mask)), tokens);
}
