import * as tf from '@tensorflow/tfjs-core';
import type { Encoder } from '../core/encoder.js';
import { at } from '../core/lists.js';
import type { Model } from '../core/model/weights.js';
import type { Random } from '../core/random.js';
import { batchesByLength } from '../extract/network/batches.js';
import { classify, type Group } from '../extract/network/classifier.js';
import { ServedLayers } from '../extract/network/served-layers.js';
import { encode } from '../extract/network/pcnn.js';
import { roleLogits, roleSlots } from '../extract/network/role-head.js';
import { sentenceGroups } from '../extract/sentence-groups.js';
import { MAX_SUPPLEMENTARY } from '../extract/supplementary-agent.js';
import { withNetwork, type Loss, type Network } from '../extract/tensors/network.js';
import { gatherRows } from '../extract/tensors/ops.js';
import type { Repertoire } from './repertoire.js';

const LESSONS_A_STEP = 12;
/** Of the squared distance from the serving model's logits. It bends as much as a cross-entropy does at even odds. */
const WEIGHT = 0.125;

interface Lesson {
  views: Group;
  row: number;
  /** The columns of the roles that it asks about. */
  roles: number[];
}

/** For each lesson in turn, the extractor's correction of its property, and then those of each mention's roles. */
function correctionsOf(network: Network, lessons: readonly Lesson[]): { values: tf.Tensor; sizes: number[] } {
  const groups = lessons.map(({ views }) => views);
  const encoded = encode(network, [...new Set(groups.flat())]);
  const asked = lessons.map(({ row }) => [row]);
  const classified = classify(network, encoded, groups, asked);
  const slots = lessons.map(({ views, row, roles }, i) => (roles.length ? roleSlots(views, i, row) : []));
  const ofRoles = slots.flat().length ? [roleLogits(network, encoded, classified, slots.flat())] : [];
  const all = tf.concat([classified.logits, ...ofRoles].map((logits) => tf.reshape(logits, [-1, 1])));
  let slot = 0;
  const places = lessons.map(({ roles }, i) => [
    i,
    ...at(slots, i).flatMap(() => {
      const first = lessons.length + network.spec.roles.length * slot++;
      return roles.map((column) => first + column);
    }),
  ]);
  return { values: gatherRows(all, places.flat()), sizes: places.map(({ length }) => length) };
}

/** Holds the extractor to what the serving model made of its repertoire, since all properties share its weights. */
export class Rehearsal {
  private constructor(private readonly lessons: (Lesson & { corrections: number[] })[]) {}

  static async of({ serving, rehearsed }: Repertoire, encoder: Encoder): Promise<Rehearsal | undefined> {
    const lessons = rehearsed.flatMap(({ document, states }) =>
      sentenceGroups(document, states, serving.spec).flatMap(({ views, properties }) =>
        properties.flatMap(({ row, signature, isQualified }) => {
          const columns = signature.roles.map((id) => serving.spec.roles.findIndex((one) => one.id === id));
          // The round may change which sentences the supplementary agent picks.
          const sizes = new Set([1, Math.min(views.length, 1 + MAX_SUPPLEMENTARY)]);
          return [...sizes].map((size) => ({
            views: views.slice(0, size),
            row,
            roles: isQualified ? columns : [],
          }));
        }),
      ),
    );
    await new ServedLayers(serving, encoder).serve([...new Set(lessons.flatMap(({ views }) => views))], true);
    const answered = batchesByLength(lessons, ({ views }) => views).flatMap((batch) =>
      answer(serving, batch),
    );
    return answered.length ? new Rehearsal(answered) : undefined;
  }

  /** The loss on a few lessons, drawn by lot. */
  draw(random: Random, trainsLayers: boolean): Loss {
    const drawn = Array.from({ length: LESSONS_A_STEP }, () => random.pick(this.lessons)).map((lesson) => ({
      ...lesson,
      views: lesson.views.map((view) => ({ ...view, states: trainsLayers ? undefined : view.states })),
    }));
    const wanted = drawn.flatMap(({ corrections }) => corrections);
    return (network) => {
      const distances = tf.sub(correctionsOf(network, drawn).values, tf.tensor2d(wanted, [wanted.length, 1]));
      return tf.mul(tf.sum(tf.square(distances)), WEIGHT);
    };
  }
}

function answer(model: Model, lessons: Lesson[]): (Lesson & { corrections: number[] })[] {
  return withNetwork(model, (network) => {
    const { values, sizes } = correctionsOf(network, lessons);
    const all = [...values.dataSync()];
    return lessons.map((lesson, i) => ({ ...lesson, corrections: all.splice(0, at(sizes, i)) }));
  });
}
