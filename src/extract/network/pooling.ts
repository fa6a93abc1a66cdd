import * as tf from '@tensorflow/tfjs-core';
import type { View } from '../features.js';
import { hasFused, runFused } from '../tensors/fused.js';
import { gatherRows, isLearning, withZeroRow } from '../tensors/ops.js';

/** Where each view's three pieces end, counting all the views' tokens. A missing entity is anchored at the start. */
function pieceEnds(views: readonly View[]): number[] {
  let offset = 0;
  return views.flatMap(({ subjectAt, valueAt, tokens }) => [
    offset + Math.min(subjectAt, valueAt) + 1,
    offset + Math.max(subjectAt, valueAt) + 1,
    (offset += tokens.referents.length),
  ]);
}

/** Where each filter peaks in each piece, as indices into `activations`. An empty piece points past their end. */
function peaksOf(activations: Float32Array, filters: number, ends: number[]): Int32Array {
  const peaks = new Int32Array(ends.length * filters).fill(activations.length);
  for (let piece = 0, first = 0; piece < ends.length; piece++) {
    const end = ends[piece]! * filters;
    for (let filter = 0; filter < filters && first < end; filter++) {
      let peak = first + filter;
      for (let i = peak + filters; i < end; i += filters) if (activations[i]! > activations[peak]!) peak = i;
      peaks[piece * filters + filter] = peak;
    }
    first = end;
  }
  return peaks;
}

function fusedMax(activations: tf.Tensor2D, ends: number[]): tf.Tensor {
  const pieces = new Int32Array(activations.shape[0]);
  ends.forEach((end, piece) => pieces.fill(piece, ends[piece - 1], end));
  const peaks = runFused('SegmentMax', [activations, pieces]);
  // It gives no row for the empty pieces at the end.
  const missing = ends.length - peaks.shape[0];
  return missing ? tf.concat([peaks, tf.zeros([missing, peaks.shape[1]])]) : peaks;
}

/** Eq. 7: each filter's peak before, between and after the two entities, or zero where a piece is empty. */
export function piecewiseMax(activations: tf.Tensor2D, views: readonly View[]): tf.Tensor2D {
  const [ends, filters] = [pieceEnds(views), activations.shape[1]];
  const shape: [number, number] = [views.length, 3 * filters];
  if (!isLearning() && hasFused('SegmentMax')) return tf.reshape(fusedMax(activations, ends), shape);
  const peaks = peaksOf(activations.dataSync<'float32'>(), filters, ends);
  return tf.reshape(gatherRows(tf.reshape(withZeroRow(activations), [-1, 1]), peaks), shape);
}
