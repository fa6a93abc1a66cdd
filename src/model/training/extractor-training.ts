import * as tf from '@tensorflow/tfjs-core';
import { at, chunks, mean } from '../../lists.js';
import { poolOf, selectedViews, SupplementaryAgent } from '../estimator/supplementary-agent.js';
import { batchesByLength } from '../extractor/batches.js';
import { classify, groupLength, type Group } from '../extractor/classifier.js';
import { encode, sentenceVectors } from '../extractor/pcnn.js';
import { roleLogits, roleSlots } from '../extractor/role-head.js';
import { PageFeatures } from '../features.js';
import type { Random } from '../../random.js';
import { withNetwork, type Network } from '../tensors/network.js';
import { weightedCrossEntropy } from '../tensors/ops.js';
import { flatMapInTurns } from '../tensors/turns.js';
import type { Model } from '../weights.js';
import { Descent } from './descent.js';
import type { Example, Examples } from './examples.js';
import { UNLABELLED, type Target } from './targets.js';

/** Batches are drawn this many at a time and regrouped by length. */
const BUCKETS = 4;
/** How often an example comes with supplementary sentences. They are costly, and matter most where qualifiers do. */
const WHOLE_GROUP_SHARE = { qualified: 0.6, other: 0.15 };

interface TrainingGroup {
  example: Example;
  views: Group;
}

function crossEntropy(logits: tf.Tensor, targets: Target[]): tf.Scalar {
  return weightedCrossEntropy(
    logits,
    targets.map(({ target }) => target),
    targets.map(({ weight }) => weight),
  );
}

/** The summed loss of a batch: its relations, and the qualifier roles of its kept labels. */
export function extractorLoss(
  network: Network,
  examples: Examples,
  batch: readonly TrainingGroup[],
): tf.Scalar {
  const { spec, targets } = examples;
  const groups = batch.map(({ views }) => views);
  const encoded = encode(network, groups.flat());
  const classified = classify(network, encoded, groups);

  const relationTargets = batch.flatMap(({ example: { page, candidate, labels } }) =>
    spec.properties.map((signature) =>
      labels.some((label) => label.property === signature.id && examples.isDropped(label))
        ? UNLABELLED
        : targets.relation(page, candidate.referent, signature),
    ),
  );
  const relationLoss = crossEntropy(classified.logits, relationTargets);

  const labelledSlots = batch.flatMap(({ example: { page, labels }, views }, group) =>
    labels.flatMap((label) => {
      const property = spec.properties.findIndex(({ id }) => id === label.property);
      if (examples.isDropped(label) || !at(spec.properties, property).roles.length) return [];
      return roleSlots(views, group, property).map((slot) => ({
        slot,
        targets: targets.roles(page, label, slot.view.sentence, slot.referent),
      }));
    }),
  );
  if (!labelledSlots.length) return relationLoss;
  const logits = roleLogits(
    network,
    encoded,
    classified,
    labelledSlots.map(({ slot }) => slot),
  );
  return tf.add(
    relationLoss,
    crossEntropy(
      logits,
      labelledSlots.flatMap(({ targets }) => targets),
    ),
  );
}

/** The extractor's half of Algorithm 1: gradient steps on the sentences that the two agents select. */
export class ExtractorTraining {
  readonly #descent: Descent;
  #step = 0;

  constructor(
    private readonly model: Model,
    private readonly examples: Examples,
    private readonly totalSteps: number,
    private readonly random: Random,
  ) {
    this.#descent = new Descent(model, random);
  }

  /** Takes `steps` steps, and gives their mean loss for a group. */
  async run(steps: number): Promise<number> {
    const losses: number[] = [];
    while (losses.length < steps) {
      const batches = this.#drawBatches(Math.min(BUCKETS, steps - losses.length));
      losses.push(...(await flatMapInTurns(batches, (batch) => [this.#take(batch)])));
    }
    return mean(losses);
  }

  #take(batch: TrainingGroup[]): number {
    const lossOf = (network: Network): tf.Scalar =>
      tf.addN(
        batchesByLength(batch, ({ views }) => views).map((part) =>
          extractorLoss(network, this.examples, part),
        ),
      );
    return this.#descent.step(lossOf, ++this.#step / (this.totalSteps + 1)) / batch.length;
  }

  #drawBatches(count: number): TrainingGroup[][] {
    const { examples, random } = this;
    const drawn = examples.draw(count, random).map((example) => {
      const share =
        WHOLE_GROUP_SHARE[
          example.labels.some(({ statedRoles }) => statedRoles.length) ? 'qualified' : 'other'
        ];
      const supplementary = random.chance(share) ? example.candidate.supplementary : [];
      return {
        example,
        views: new PageFeatures(example.page, random).views(example.candidate, supplementary),
      };
    });
    const groups = this.#select(drawn).sort((a, b) => groupLength(a.views) - groupLength(b.views));
    return random.shuffled(chunks(groups, Math.ceil(groups.length / count)));
  }

  /** Lets the supplementary agent, sampling its policy, cut each group down to the sentences that it wants. */
  #select(groups: TrainingGroup[]): TrainingGroup[] {
    const views = groups.flatMap((group) => (group.views.length > 1 ? group.views : []));
    if (!views.length) return groups;
    const agent = new SupplementaryAgent(this.model);
    const vectorOf = withNetwork(this.model, (network) => sentenceVectors(encode(network, views)));
    return groups.map(({ example, views }) => {
      const pool = poolOf(views, vectorOf);
      return { example, views: selectedViews(pool, agent.play(pool, this.random)) };
    });
  }
}
