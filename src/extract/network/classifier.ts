import * as tf from '@tensorflow/tfjs-core';
import { at, flatten, range, sum } from '../../core/lists.js';
import type { View } from '../features.js';
import { lstm } from '../tensors/lstm.js';
import type { Network } from '../tensors/network.js';
import { gatherRows, stacked } from '../tensors/ops.js';
import { relationAttention, selfAttention } from './attention.js';
import { bucketsOf } from './buckets.js';
import { placeOf, type EncodedViews } from './pcnn.js';

/** The main sentence, then the supplementary ones that were selected. */
export type Group = readonly View[];

export interface Classified {
  groups: readonly Group[];
  /** A row for each group, and a column for each property or each asked one. Each has its own sigmoid. */
  logits: tf.Tensor2D;
  /** A row for each token after self-attention, with padding between the groups. */
  tokens: tf.Tensor2D;
  /** The row of each group's first token. */
  offsets: number[];
}

/** For each group, the numbers of some properties. */
type Asked = readonly (readonly number[])[];

const MASKED = -1e4;

export function groupLength(group: Group): number {
  return sum(group.map(({ tokens }) => tokens.referents.length));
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
      for (let token = 0; token < view.tokens.referents.length; token++, slot++) rows[slot] = offset + token;
    }
    mask.fill(0, i * length, slot);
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
  const inputs = gatherRows<tf.Tensor3D>(
    network.dropout('features', tf.concat([encoded.vectors, encoded.contexts], 1)),
    rows,
    [steps, groups.length],
  );
  const { transformKernel, transformBias } = network.dense;
  const states = lstm(inputs, transformKernel, tf.reshape(transformBias, [-1]));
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
export function outputLogits(network: Network, vectors: tf.Tensor, asked?: Asked): tf.Tensor2D {
  const { outputKernel, outputBias } = network.dense;
  const [kernel, bias] = asked
    ? [rowsFor(asked, outputKernel), tf.reshape(rowsFor(asked, outputBias), [asked.length, -1])]
    : [outputKernel, tf.reshape(outputBias, [1, -1])];
  return tf.add(tf.sum(tf.mul(network.dropout('output', vectors), kernel), 2), bias);
}

/** Each group's own rows of a weight that has one for each property. */
function rowsFor(asked: Asked, weight: tf.Tensor2D): tf.Tensor3D {
  return gatherRows(weight, flatten(asked), [asked.length, at(asked, 0).length]);
}

/**
 * The relation extractor's verdict on each group. Groups may share views. If `asked` names each group's properties,
 * only those are scored, and a group's logits come in their order.
 */
export function classify(
  network: Network,
  encoded: EncodedViews,
  groups: readonly Group[],
  asked?: Asked,
): Classified {
  const { hidden } = network.spec.sizes;
  const width = Math.max(1, ...(asked ?? []).map(({ length }) => length));
  const askedOf = (numbers: readonly number[]): Asked | undefined =>
    asked && numbers.map((number) => range(width).map((i) => at(asked, number)[i] ?? 0));
  const groupsOf = (numbers: readonly number[]): Group[] => numbers.map((number) => at(groups, number));

  const buckets = bucketsOf(groups.map(groupLength), hidden);
  const attend = selfAttention(network);
  const offsets = range(groups.length);
  let offset = 0;
  const read = buckets.map((bucket) => {
    const { tokens: padded, mask } = padTokens(encoded, groupsOf(bucket));
    const tokens = attend(padded, mask);
    for (const number of bucket) {
      offsets[number] = offset;
      offset += tokens.shape[1];
    }
    const own = askedOf(bucket);
    const attended = relationAttention(network, tokens, mask, own && rowsFor(own, network.dense.relations));
    return { rows: tf.reshape<tf.Rank.R2>(tokens, [-1, hidden]), attended };
  });
  const order = flatten(buckets);
  const attended = stacked(read.map(({ attended }) => attended));
  const gated = gate(network, attended, transform(network, encoded, groupsOf(order)));
  const logits = outputLogits(network, gated, askedOf(order));
  return {
    groups,
    logits:
      buckets.length > 1
        ? gatherRows(
            logits,
            groups.map((_, number) => order.indexOf(number)),
          )
        : logits,
    tokens: stacked(read.map(({ rows }) => rows)),
    offsets,
  };
}
