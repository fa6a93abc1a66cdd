import * as tf from '@tensorflow/tfjs-core';
import { STATE_STEP, STATE_WIDTH } from '../../core/encoder.js';
import { at, runsOf, sum } from '../../core/lists.js';
import { LAYERS, type LayerPart } from '../../core/model/weights.js';
import type { Bag, View } from '../features.js';
import type { Network } from '../tensors/network.js';
import { stacked } from '../tensors/ops.js';
import { positionRows } from './positions.js';
import { KEPT_STEP, piecesOf } from './served-layers.js';

const HEADS = 12;
const [MASKED, NORM_EPSILON] = [-1e4, 1e-12];
/** Sentences are laid end to end up to this many pieces. More would waste attention, and fewer, passes over the weights. */
const PACK_PIECES = 224;

/** Some views, laid end to end. Each list has an entry for each word piece. */
interface Pack {
  states: Float32Array;
  places: Bag[];
  /** Its view, and its token among all those of the pack. */
  owners: Int32Array;
  tokens: number[];
  /** How many pieces each token has. */
  sizes: number[];
}

function packOf(views: View[]): Pack {
  const length = sum(views.map((view) => piecesOf(view).tokens.length));
  const [states, owners] = [new Float32Array(length * STATE_WIDTH), new Int32Array(length)];
  const pack: Pack = { states, owners, places: [], tokens: [], sizes: [] };
  views.forEach((view, owner) => {
    const [pieces, places, first] = [piecesOf(view), positionRows([view]), pack.sizes.length];
    states.set(pieces.states, pack.tokens.length * STATE_WIDTH);
    owners.fill(owner, pack.tokens.length);
    pack.sizes.push(...places.map(() => 0));
    for (const token of pieces.tokens) {
      pack.places.push(at(places, token));
      pack.tokens.push(first + token);
      pack.sizes[first + token]!++;
    }
  });
  for (let i = 0; i < states.length; i++) states[i]! *= STATE_STEP;
  return pack;
}

function transformerLayer(
  network: Network,
  layer: (typeof LAYERS)[number],
  states: tf.Tensor,
  mask: tf.Tensor,
): tf.Tensor {
  const kernel = (part: LayerPart): tf.Tensor => network.layer(`${part}Kernel${layer}`);
  const shifted = (part: LayerPart, x: tf.Tensor): tf.Tensor =>
    tf.add(x, network.layer(`${part}Bias${layer}`));
  const dense = (part: LayerPart, x: tf.Tensor): tf.Tensor => shifted(part, tf.matMul(x, kernel(part)));
  const norm = (part: LayerPart, x: tf.Tensor): tf.Tensor => {
    const centred = tf.sub(x, tf.mean(x, 1, true));
    const scale = tf.rsqrt(tf.add(tf.mean(tf.square(centred), 1, true), NORM_EPSILON));
    return shifted(part, tf.mul(tf.mul(centred, scale), kernel(part)));
  };
  const gelu = (x: tf.Tensor): tf.Tensor =>
    tf.mul(tf.mul(x, 0.5), tf.add(tf.erf(tf.mul(x, Math.SQRT1_2)), 1));

  const width = STATE_WIDTH / HEADS;
  const projected = tf.transpose(tf.reshape(dense('project', states), [-1, 3 * HEADS, width]), [1, 0, 2]);
  const [queries, keys, values] = tf.split(projected, 3) as [tf.Tensor, tf.Tensor, tf.Tensor];
  const attention = tf.softmax(tf.add(tf.matMul(tf.mul(queries, width ** -0.5), keys, false, true), mask));
  const attended = tf.reshape(tf.transpose(tf.matMul(attention, values), [1, 0, 2]), states.shape);
  const mixed = norm('mixed', tf.add(states, dense('mix', attended)));
  return norm('contracted', tf.add(mixed, dense('contract', gelu(dense('expand', mixed)))));
}

function throughLayers(network: Network, { states, places, owners, tokens, sizes }: Pack): tf.Tensor2D {
  const { length } = owners;
  const [mask, averaging] = [new Float32Array(length * length), new Float32Array(sizes.length * length)];
  tokens.forEach((token, piece) => {
    const [row, owner] = [mask.subarray(piece * length, (piece + 1) * length), at(owners, piece)];
    row.fill(MASKED).fill(0, owners.indexOf(owner), owners.lastIndexOf(owner) + 1);
    averaging[token * length + piece] = 1 / at(sizes, token);
  });
  const masking = tf.tensor3d(mask, [1, length, length]);
  const placed: tf.Tensor = tf.add(
    tf.tensor2d(states, [length, STATE_WIDTH]),
    network.embed('places', places),
  );
  const upper = LAYERS.reduce((lower, layer) => transformerLayer(network, layer, lower, masking), placed);
  return tf.matMul(tf.tensor2d(averaging, [sizes.length, length]), upper);
}

/** A row for each token of the views: what was served for it, or else what the layers give, so that they can learn. */
export function tokenStates(network: Network, views: readonly View[]): tf.Tensor2D {
  const served = views.flatMap(({ states }) => (states ? [states] : []));
  if (served.length < views.length) {
    const runs = runsOf(views, (view) => piecesOf(view).tokens.length, PACK_PIECES);
    return stacked(runs.map((run) => throughLayers(network, packOf(run))));
  }
  const all = new Float32Array(sum(served.map(({ length }) => length)));
  let offset = 0;
  for (const states of served) {
    if (states instanceof Float32Array) all.set(states, offset);
    else for (let i = 0; i < states.length; i++) all[offset + i] = states[i]! * KEPT_STEP;
    offset += states.length;
  }
  return tf.tensor2d(all, [all.length / STATE_WIDTH, STATE_WIDTH]);
}
