import * as tf from '@tensorflow/tfjs-core';
import { at } from '../../core/lists.js';
import type { View } from '../features.js';
import type { Network } from '../tensors/network.js';
import { gatherRows, withZeroRow } from '../tensors/ops.js';
import { piecewiseMax } from './pooling.js';
import { positionRows } from './positions.js';
import { encodeSentences, offsetOf } from './sentence-encoder.js';

/** Views after the position embeddings and the PCNN. */
export interface EncodedViews {
  /** A row for each token, with the views laid end to end, and a last row of zeros for padding. */
  tokens: tf.Tensor2D;
  /** The paper's sentence vectors, a row for each view. */
  vectors: tf.Tensor2D;
  contexts: tf.Tensor2D;
  places: Map<View, { row: number; offset: number }>;
}

/** Each token's window of neighbours, as rows. A convolution as a matrix product trains on every backend. */
function windowRows(lengths: number[], window: number, padding: number): Int32Array {
  const rows = new Int32Array(padding * window);
  const half = Math.floor(window / 2);
  let [slot, offset] = [0, 0];
  for (const length of lengths) {
    for (let token = 0; token < length; token++) {
      for (let i = token - half; i < token - half + window; i++)
        rows[slot++] = i >= 0 && i < length ? offset + i : padding;
    }
    offset += length;
  }
  return rows;
}

/** Encodes views from their words up. */
export function encode(network: Network, views: readonly View[]): EncodedViews {
  const sentences = encodeSentences(network, views);
  const { window, position } = network.spec.sizes;
  const places: EncodedViews['places'] = new Map();
  const stateRows: number[] = [];

  views.forEach((view, row) => {
    places.set(view, { row, offset: stateRows.length });
    const first = offsetOf(sentences, view);
    for (let token = 0; token < view.tokens.referents.length; token++) stateRows.push(first + token);
  });
  const states = gatherRows(sentences.states, stateRows);
  const tokens = withZeroRow(
    position ? states : tf.add(states, network.embed('positions', positionRows(views))),
  );

  const lengths = views.map((view) => view.tokens.referents.length);
  const windows = tf.reshape(gatherRows(tokens, windowRows(lengths, window, stateRows.length)), [
    stateRows.length,
    -1,
  ]);
  const activations = tf.add<tf.Tensor2D>(
    tf.matMul(windows, network.dense.convolutionKernel),
    network.dense.convolutionBias,
  );
  const vectors = tf.tanh(piecewiseMax(activations, views));
  const contexts = network.embed(
    'contexts',
    views.map(({ context }) => context),
  );
  return { tokens, vectors, contexts, places };
}

export function placeOf({ places }: EncodedViews, view: View): { row: number; offset: number } {
  const place = places.get(view);
  if (!place) throw new Error('A group holds a view that was not encoded');
  return place;
}

/** The sentence vectors as plain arrays: the states of the noise filter's agents. */
export function sentenceVectors(encoded: EncodedViews): (view: View) => Float32Array {
  const values = encoded.vectors.dataSync<'float32'>();
  const width = at(encoded.vectors.shape, 1);
  return (view) =>
    values.subarray(placeOf(encoded, view).row * width, (placeOf(encoded, view).row + 1) * width);
}
