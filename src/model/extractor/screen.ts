import * as tf from '@tensorflow/tfjs-core';
import type { View } from '../features.js';
import type { Network } from '../tensors/network.js';
import { gatherRows } from '../tensors/ops.js';
import { offsetOf, type EncodedSentences } from './sentence-encoder.js';

/**
 * A quick guess at each main sentence's properties, [views, properties], from the encoder's state at the value.
 * Most candidates state nothing, and this spares them the PCNN and attention, which cost ten times as much.
 */
export function screenLogits(
  network: Network,
  sentences: EncodedSentences,
  mains: readonly View[],
): tf.Tensor2D {
  const { screenHiddenKernel, screenOutputKernel, screenOutputBias } = network.dense;
  const states = gatherRows(
    sentences.states,
    mains.map((view) => offsetOf(sentences, view) + view.valueAt),
  );
  const contexts = network.embed(
    'contexts',
    mains.map(({ context }) => context),
  );
  const hidden = tf.relu(tf.matMul(tf.concat([states, contexts], 1), screenHiddenKernel));
  return tf.add(tf.matMul(hidden, screenOutputKernel, false, true), tf.reshape(screenOutputBias, [1, -1]));
}
