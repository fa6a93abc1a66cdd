import * as tf from '@tensorflow/tfjs-core';
import { at } from '../../core/lists.js';
import { NONE, type View } from '../features.js';
import type { Network } from '../tensors/network.js';
import { gatherRows } from '../tensors/ops.js';
import type { Classified, Group } from './classifier.js';
import { placeOf, type EncodedViews } from './pcnn.js';

/** A mention that may qualify a group's fact, if the fact has this property. */
export interface RoleSlot {
  group: number;
  property: number;
  view: View;
  /** These count tokens from the start of its view, and of the group. */
  place: number;
  token: number;
  referent: number;
}

/** Every mention in the group but those of its subject and value. */
export function roleSlots(views: Group, group: number, property: number): RoleSlot[] {
  const taken = views.flatMap(({ tokens: { referents }, subjectAt, valueAt }) => [
    NONE,
    referents[subjectAt],
    referents[valueAt],
  ]);
  return views
    .flatMap((view) => view.tokens.referents.map((referent, place) => ({ view, referent, place })))
    .flatMap(({ view, referent, place }, token) =>
      taken.includes(referent) ? [] : [{ group, property, view, place, token, referent }],
    );
}

/** A main sentence has at least one of the two. */
const anchorOf = ({ subjectAt, valueAt }: View): number => (valueAt === NONE ? subjectAt : valueAt);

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
    slots.map(({ group }) => at(offsets, group) + anchorOf(at(at(groups, group), 0))),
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
