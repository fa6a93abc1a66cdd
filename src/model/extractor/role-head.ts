import * as tf from '@tensorflow/tfjs-core';
import { SUBJECT } from '../../labeling/candidates.js';
import { at } from '../../lists.js';
import { NONE, type View } from '../features.js';
import type { Network } from '../tensors/network.js';
import { gatherRows } from '../tensors/ops.js';
import type { Classified, Group } from './classifier.js';
import { placeOf, type EncodedViews } from './pcnn.js';

/** A mention that may qualify a group's fact, if the fact has this property. */
interface RoleSlot {
  group: number;
  property: number;
  view: View;
  /** Counts tokens from the start of the group. */
  token: number;
  referent: number;
}

/** Every mention in the group but those of its subject and value. */
export function roleSlots(views: Group, group: number, property: number): RoleSlot[] {
  const main = at(views, 0);
  const taken = [NONE, SUBJECT, at(main.tokens.referents, main.valueAt)];
  return views
    .flatMap((view) => view.tokens.referents.map((referent) => ({ view, referent })))
    .flatMap(({ view, referent }, token) =>
      taken.includes(referent) ? [] : [{ group, property, view, token, referent }],
    );
}

/** [slots, roles]. One date can be both a start and an end, so each role has its own sigmoid. */
export function roleLogits(
  network: Network,
  encoded: EncodedViews,
  { tokens, offsets, groups }: Classified,
  slots: readonly RoleSlot[],
): tf.Tensor2D {
  const { dense } = network;
  const mention = gatherRows(
    tokens,
    slots.map(({ group, token }) => at(offsets, group) + token),
  );
  const value = gatherRows(
    tokens,
    slots.map(({ group }) => at(offsets, group) + at(at(groups, group), 0).valueAt),
  );
  const context = gatherRows(
    encoded.contexts,
    slots.map(({ view }) => placeOf(encoded, view).row),
  );
  const features = network.dropout(
    'features',
    tf.concat([mention, value, tf.mul(mention, value), context], 1),
  );
  const property = gatherRows(
    dense.roleProperties,
    slots.map((slot) => slot.property),
  );
  const state = tf.relu(tf.add(tf.matMul(features, dense.roleHiddenKernel), property));
  return tf.add(
    tf.matMul(state, dense.roleOutputKernel, false, true),
    tf.reshape(dense.roleOutputBias, [1, -1]),
  );
}
