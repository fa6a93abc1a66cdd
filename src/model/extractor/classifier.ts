import * as tf from '@tensorflow/tfjs-core';
import { at, range, sum } from '../../lists.js';
import type { View } from '../features.js';
import { lstm } from '../tensors/lstm.js';
import type { Network } from '../tensors/network.js';
import { gatherRows } from '../tensors/ops.js';
import { relationAttention, selfAttention } from './attention.js';
import { placeOf, type EncodedViews } from './pcnn.js';

/** The main sentence, then the supplementary ones that were selected. */
export type Group = readonly View[];

export interface Classified {
  groups: readonly Group[];
  /** [groups, properties]. A pair can hold several properties, so each has its own sigmoid. */
  logits: tf.Tensor2D;
  /** [groups, length, hidden]: each group's tokens after self-attention. */
  tokens: tf.Tensor3D;
}

const MASKED = -1e4;

export function groupLength(group: Group): number {
  return sum(group.map(({ tokens }) => tokens.bags.length));
}

export function padTokens(
  encoded: EncodedViews,
  groups: readonly Group[],
): { tokens: tf.Tensor3D; mask: tf.Tensor3D } {
  const length = Math.max(...groups.map(groupLength));
  const rows = new Int32Array(groups.length * length).fill(encoded.tokens.shape[0] - 1);
  const mask = new Float32Array(rows.length).fill(MASKED);
  groups.forEach((group, i) => {
    let slot = i * length;
    for (const view of group) {
      const { offset } = placeOf(encoded, view);
      for (let token = 0; token < view.tokens.bags.length; token++, slot++)
        [rows[slot], mask[slot]] = [offset + token, 0];
    }
  });
  return {
    tokens: tf.reshape(gatherRows(encoded.tokens, rows), [groups.length, length, -1]),
    mask: tf.tensor3d(mask, [groups.length, 1, length]),
  };
}

/** Eq. 8: an LSTM across each group's sentence vectors. Gives its last state, [groups, hidden]. */
function transform(network: Network, encoded: EncodedViews, groups: readonly Group[]): tf.Tensor2D {
  const steps = Math.max(...groups.map(({ length }) => length));
  const rows = range(steps).flatMap((step) =>
    groups.map((group) => placeOf(encoded, group[step] ?? at(group, 0)).row),
  );
  const inputs = gatherRows(
    network.dropout('features', tf.concat([encoded.vectors, encoded.contexts], 1)),
    rows,
  );
  const { transformKernel, transformBias } = network.dense;
  const states = lstm(
    tf.reshape(inputs, [steps, groups.length, -1]),
    transformKernel,
    tf.reshape(transformBias, [-1]),
  );
  const last = groups.map(({ length }, i) => (length - 1) * groups.length + i);
  return gatherRows(tf.reshape(states, [steps * groups.length, -1]), last);
}

/** Eq. 11, for each relation: a gate between what attention found and what the LSTM across sentences did. */
function gate({ dense }: Network, attended: tf.Tensor3D, transformed: tf.Tensor2D): tf.Tensor3D {
  const rows = tf.reshape(attended, [-1, attended.shape[2]]);
  const alpha = tf.reshape(
    tf.sigmoid(tf.add(tf.matMul(rows, dense.gateKernel), dense.gateBias)),
    attended.shape,
  );
  const candidate = tf.expandDims(
    tf.tanh(tf.add(tf.matMul(transformed, dense.candidateKernel), dense.candidateBias)),
    1,
  );
  return tf.add(candidate, tf.mul(alpha, tf.sub(attended, candidate)));
}

/** Each relation's logit from its own vector: [groups, relations, hidden] to [groups, relations]. */
export function outputLogits(network: Network, vectors: tf.Tensor): tf.Tensor2D {
  const { outputKernel, outputBias } = network.dense;
  return tf.add(
    tf.sum(tf.mul(network.dropout('output', vectors), outputKernel), 2),
    tf.reshape(outputBias, [1, -1]),
  );
}

/** The relation extractor's verdict on each group. Groups may share views. */
export function classify(network: Network, encoded: EncodedViews, groups: readonly Group[]): Classified {
  const padded = padTokens(encoded, groups);
  const tokens = selfAttention(network, padded.tokens, padded.mask);
  const gated = gate(
    network,
    relationAttention(network, tokens, padded.mask),
    transform(network, encoded, groups),
  );
  return { groups, logits: outputLogits(network, gated), tokens };
}
