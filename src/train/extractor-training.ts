import * as tf from '@tensorflow/tfjs-core';
import { batchesByLength } from '../extract/network/batches.js';
import { classify, type Group } from '../extract/network/classifier.js';
import { encode, sentenceVectors } from '../extract/network/pcnn.js';
import { roleLogits, roleSlots } from '../extract/network/role-head.js';
import { withNoise } from '../extract/features.js';
import { poolOf, selectedViews, SupplementaryAgent } from '../extract/supplementary-agent.js';
import { withNetwork, type Loss, type Network } from '../extract/tensors/network.js';
import { weightedCrossEntropy } from '../extract/tensors/ops.js';
import { turn } from '../extract/tensors/turns.js';
import { at, mean } from '../core/lists.js';
import { PROFILES } from '../core/model/profiles.js';
import type { Model } from '../core/model/weights.js';
import type { Random } from '../core/random.js';
import { Descent } from './descent.js';
import type { Example, Examples } from './examples.js';
import { relationAims, roleAims, type Aim } from './losses.js';
import type { Rehearsal } from './rehearsal.js';

/** The layers keep some 300 kB of each token for its gradient, so a step goes through them a part at a time. */
export const LAYER_TOKENS = 896;

export interface TrainingGroup {
  example: Example;
  views: Group;
}

function crossEntropy(corrections: tf.Tensor, aims: Aim[]): tf.Scalar {
  const bases = tf.tensor(
    aims.map(({ base }) => base),
    corrections.shape,
  );
  return weightedCrossEntropy(
    tf.add(corrections, bases),
    aims.map(({ target }) => target),
    aims.map(({ weight }) => weight),
  );
}

/** The summed loss of a batch: its relations, and the qualifier roles of its kept labels. */
export function extractorLoss(
  network: Network,
  examples: Examples,
  batch: readonly TrainingGroup[],
): tf.Scalar {
  const groups = batch.map(({ views }) => views);
  const rows = [...new Set(batch.flatMap(({ example }) => [...example.logits.keys()]))];
  const encoded = encode(network, groups.flat());
  const classified = classify(
    network,
    encoded,
    groups,
    groups.map(() => rows),
  );
  const relationLoss = crossEntropy(
    classified.logits,
    batch.flatMap(({ example }) => relationAims(examples, example, rows)),
  );

  const qualified = batch.flatMap(({ example, views }, group) =>
    example.positives
      .filter(
        (positive) =>
          !examples.isDropped(positive) && at(examples.spec.properties, positive.property).roles.length,
      )
      .flatMap((positive) => roleSlots(views, group, positive.property).map((slot) => ({ positive, slot }))),
  );
  if (!qualified.length) return relationLoss;
  const corrections = roleLogits(
    network,
    encoded,
    classified,
    qualified.map(({ slot }) => slot),
  );
  const aims = qualified.flatMap(({ positive, slot }) => roleAims(examples, positive, slot));
  return tf.add(relationLoss, crossEntropy(corrections, aims));
}

/** The extractor's half of Algorithm 1: gradient steps on the sentences that the two agents select. */
export class ExtractorTraining {
  readonly #descent: Descent;

  /** Unless it `trainsLayers`, it reads the states that were served for each view, which is many times faster. */
  constructor(
    private readonly model: Model,
    private readonly examples: Examples,
    private readonly plan: { trainsLayers: boolean; rehearsal?: Rehearsal },
    private readonly random: Random,
  ) {
    this.#descent = new Descent(model, random, plan.trainsLayers);
  }

  /** Takes a step at each of these shares of the whole training, and gives their mean loss for a group. */
  async run(steps: readonly number[]): Promise<number> {
    const losses: number[] = [];
    for (const progress of steps) {
      losses.push(this.#take(this.#draw(), progress));
      await turn();
    }
    return mean(losses);
  }

  #take(batch: TrainingGroup[], progress: number): number {
    const { rehearsal, trainsLayers } = this.plan;
    const parts = batchesByLength(batch, ({ views }) => views, trainsLayers ? LAYER_TOKENS : undefined);
    const losses = parts.map(
      (part): Loss =>
        (network) =>
          extractorLoss(network, this.examples, part),
    );
    if (rehearsal) losses.push(rehearsal.draw(this.random, trainsLayers));
    return this.#descent.step(losses, progress) / batch.length;
  }

  /** The supplementary agent, sampling its policy, cuts each group down to the sentences that it wants. */
  #draw(): TrainingGroup[] {
    const { model, random } = this;
    const drawn = this.examples.draw(PROFILES[model.spec.profile].batch, random);
    const offered = [...new Set(drawn.flatMap(({ views }) => (views.length > 1 ? views : [])))];
    const vectorOf = withNetwork(
      model,
      (network) => offered.length && sentenceVectors(encode(network, offered)),
    );
    const agent = new SupplementaryAgent(model);
    return drawn.map((example) => {
      const pool = vectorOf && example.views.length > 1 && poolOf(example.views, vectorOf);
      const views = (pool ? selectedViews(pool, agent.play(pool, random)) : example.views).map((view) => ({
        ...withNoise(view, random),
        states: this.plan.trainsLayers ? undefined : view.states,
      }));
      return { example, views };
    });
  }
}
