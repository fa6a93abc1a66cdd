import * as tf from '@tensorflow/tfjs-core';
import { STATE_STEP, STATE_WIDTH } from '../../core/encoder.js';
import { at, groupBy, runsOf, sum } from '../../core/lists.js';
import { LAYERS, type LayerPart } from '../../core/model/weights.js';
import type { Bag, View } from '../features.js';
import { gelu, normalize, sumRows } from '../tensors/layer-ops.js';
import type { Network } from '../tensors/network.js';
import { stacked } from '../tensors/ops.js';
import { positionRows } from './positions.js';
import { KEPT_STEP, piecesOf } from './served-layers.js';

const HEADS = 12;
const MASKED = -1e4;
/** Longer runs would waste attention, and shorter ones take more operations. */
const RUN_PIECES = 64;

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

function scale(values: Float32Array, factor: number): void {
  for (let i = 0; i < values.length; i++) values[i]! *= factor;
}

function packOf(views: readonly View[]): Pack {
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
  scale(states, STATE_STEP);
  return pack;
}

/** Views attend in runs, as each piece's work grows with its run. A run's mask keeps its views apart. */
function masksOf(owners: Int32Array): tf.Tensor3D[] {
  const views = [...groupBy([...owners], (owner) => owner).values()];
  return runsOf(views, ({ length }) => length, RUN_PIECES).map((run) => {
    const length = sum(run.map((view) => view.length));
    const mask = new Float32Array(length * length).fill(MASKED);
    let first = 0;
    for (const { length: size } of run) {
      for (let row = first; row < first + size; row++)
        mask.fill(0, row * length + first, row * length + first + size);
      first += size;
    }
    return tf.tensor3d(mask, [1, length, length]);
  });
}

function attend(projected: tf.Tensor, mask: tf.Tensor): tf.Tensor {
  const width = STATE_WIDTH / HEADS;
  const heads = tf.transpose(tf.reshape(projected, [-1, 3 * HEADS, width]), [1, 0, 2]);
  const [queries, keys, values] = tf.split(heads, 3) as [tf.Tensor, tf.Tensor, tf.Tensor];
  const attention = tf.softmax(tf.add(tf.matMul(tf.mul(queries, width ** -0.5), keys, false, true), mask));
  return tf.reshape(tf.transpose(tf.matMul(attention, values), [1, 0, 2]), [-1, STATE_WIDTH]);
}

function transformerLayer(
  network: Network,
  layer: (typeof LAYERS)[number],
  states: tf.Tensor,
  masks: tf.Tensor3D[],
): tf.Tensor {
  const kernel = (part: LayerPart): tf.Tensor => network.layer(`${part}Kernel${layer}`);
  const shifted = (part: LayerPart, x: tf.Tensor): tf.Tensor =>
    tf.add(x, network.layer(`${part}Bias${layer}`));
  const dense = (part: LayerPart, x: tf.Tensor): tf.Tensor => shifted(part, tf.matMul(x, kernel(part)));
  const norm = (part: LayerPart, x: tf.Tensor): tf.Tensor =>
    shifted(part, tf.mul(normalize(x), kernel(part)));

  const [projected, lengths] = [dense('project', states), masks.map(({ shape }) => shape[1])];
  // The gradient of a split into one part is broken in tfjs.
  const runs = masks.length > 1 ? tf.split(projected, lengths) : [projected];
  const attended = stacked(runs.map((run, i) => attend(run, at(masks, i))));
  const mixed = norm('mixed', tf.add(states, dense('mix', attended)));
  return norm('contracted', tf.add(mixed, dense('contract', gelu(dense('expand', mixed)))));
}

function throughLayers(network: Network, { states, places, owners, tokens, sizes }: Pack): tf.Tensor2D {
  const [{ length }, masks] = [owners, masksOf(owners)];
  const placed: tf.Tensor = tf.add(
    tf.tensor2d(states, [length, STATE_WIDTH]),
    network.embed('places', places),
  );
  const upper = LAYERS.reduce((lower, layer) => transformerLayer(network, layer, lower, masks), placed);
  const shares = tf.tensor2d(
    sizes.map((size) => 1 / (size || 1)),
    [sizes.length, 1],
  );
  return tf.mul(sumRows(upper, tokens, sizes.length), shares);
}

/** A row for each token of the views: what was served for it, or else what the layers give, so that they can learn. */
export function tokenStates(network: Network, views: readonly View[]): tf.Tensor2D {
  const served = views.flatMap(({ states }) => (states ? [states] : []));
  if (served.length < views.length) return throughLayers(network, packOf(views));
  const all = new Float32Array(sum(served.map(({ length }) => length)));
  let offset = 0;
  for (const states of served) {
    const own = all.subarray(offset, (offset += states.length));
    own.set(states);
    if (states instanceof Int8Array) scale(own, KEPT_STEP);
  }
  return tf.tensor2d(all, [all.length / STATE_WIDTH, STATE_WIDTH]);
}
