import * as tf from '@tensorflow/tfjs-core';
import { at } from '../core/lists.js';
import { relationAttention, selfAttention } from '../extract/network/attention.js';
import { classify, outputLogits, padTokens, type Group } from '../extract/network/classifier.js';
import { placeOf, type EncodedViews } from '../extract/network/pcnn.js';
import type { Network } from '../extract/tensors/network.js';
import { gatherRows } from '../extract/tensors/ops.js';
import type { Architecture } from './trial.js';

type Logits = (network: Network, encoded: EncodedViews, groups: readonly Group[]) => tf.Tensor2D;

/** Mandya et al. 2018: each filter's peak over the BiLSTM's states. It has no use for most of the output's columns. */
const lstmCnn: Logits = (network, encoded, groups) => {
  const { filters, hidden } = network.spec.sizes;
  const vectors = gatherRows(
    encoded.vectors,
    groups.map((group) => placeOf(encoded, at(group, 0)).row),
  );
  const peaks = tf.max(tf.reshape(vectors, [groups.length, 3, filters]), 1);
  return outputLogits(
    network,
    tf.expandDims(tf.concat([peaks, tf.zeros([groups.length, hidden - filters])], 1), 1),
  );
};

/** Zhao et al. 2020, without their knowledge base: the RE less its PCNN, its LSTM across sentences and its gate. */
const attention: Logits = (network, encoded, groups) => {
  const { tokens, mask } = padTokens(encoded, groups);
  return outputLogits(network, relationAttention(network, selfAttention(network)(tokens, mask), mask));
};

export const ARCHITECTURES: Record<Architecture, Logits> = {
  re: (network, encoded, groups) => classify(network, encoded, groups).logits,
  'lstm-cnn': lstmCnn,
  attention,
};

/** The two baselines read a group as one text, with its main sentence first. */
export function joined(group: Group): Group {
  const [bags, referents] = [
    group.flatMap(({ tokens }) => tokens.bags),
    group.flatMap(({ tokens }) => tokens.referents),
  ];
  const served = group.flatMap(({ states }) => (states ? [states] : []));
  const states = served.length ? Float32Array.from(served.flatMap((own) => [...own])) : undefined;
  return [{ ...at(group, 0), tokens: { bags, referents }, states }];
}
