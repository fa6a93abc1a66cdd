import * as tf from '@tensorflow/tfjs-core';
import { at, chunk, range } from '../core/lists.js';
import { rollOut, type Selection } from '../train/filter/rollouts.js';
import { poolOf, selectedViews, SupplementaryAgent } from '../extract/supplementary-agent.js';
import { batchesByLength } from '../extract/network/batches.js';
import { groupLength, type Group } from '../extract/network/classifier.js';
import { encode, sentenceVectors } from '../extract/network/pcnn.js';
import { withNoise } from '../extract/features.js';
import { PROFILES } from '../core/model/profiles.js';
import type { Random } from '../core/random.js';
import { scoped, withNetwork, type Network } from '../extract/tensors/network.js';
import { turn } from '../extract/tensors/turns.js';
import { Descent } from '../train/descent.js';
import type { Model } from '../core/model/weights.js';
import { ARCHITECTURES } from './architectures.js';
import type { TrialSettings } from './trial.js';

interface Labelled {
  label: number;
  views: Group;
}

export interface Prediction {
  probabilities: number[];
  /** The mean of its sentences' PCNN vectors. */
  vector: Float32Array;
}

/** Batches are drawn this many at a time and regrouped by length. */
const BUCKETS = 8;
const GROUPS_PER_AGENT_STEP = 16;

function meanVector(vectors: Float32Array[]): Float32Array {
  const total = new Float32Array(at(vectors, 0).length);
  for (const vector of vectors) vector.forEach((value, i) => (total[i]! += value / vectors.length));
  return total;
}

/** The stream's extractor as the papers' benchmarks use it: a softmax, since each group has exactly one class. */
export class Classifier {
  readonly #descent: Descent;
  readonly #agent?: SupplementaryAgent;

  constructor(
    private readonly model: Model,
    private readonly settings: TrialSettings,
    private readonly random: Random,
  ) {
    this.#descent = new Descent(model, random);
    this.#agent = settings.agent && new SupplementaryAgent(model, settings.agent, random);
  }

  /** One pass over the examples, as the share of training from `from` to `to`. */
  async learn(examples: readonly Labelled[], from: number, to: number): Promise<void> {
    const { random } = this;
    const { batch: size } = PROFILES[this.model.spec.profile];
    const selected = this.select(
      examples.map(({ views }) => views),
      random,
    );
    const drawn = random.shuffled(examples.map(({ label }, i) => ({ label, views: at(selected, i) })));
    const batches = chunk(drawn, size * BUCKETS).flatMap((bucket) =>
      chunk(
        bucket.sort((a, b) => groupLength(a.views) - groupLength(b.views)),
        size,
      ),
    );
    for (const [i, batch] of random.shuffled(batches).entries()) {
      const noisy = batch.map(({ label, views }) => ({
        label,
        views: views.map((view) => withNoise(view, random)),
      }));
      const lossOf = (network: Network): tf.Scalar =>
        tf.addN(batchesByLength(noisy, ({ views }) => views).map((part) => this.#loss(network, part)));
      this.#descent.step([lossOf], from + ((to - from) * (i + 0.5)) / batches.length);
      await turn();
    }
  }

  classify(groups: readonly Group[]): Prediction[] {
    const results: Prediction[] = [];
    withNetwork(this.model, (network) => {
      for (const batch of batchesByLength(range(groups.length), (i) => at(groups, i))) {
        scoped(() => {
          const part = batch.map((i) => at(groups, i));
          const encoded = encode(network, part.flat());
          const logits = ARCHITECTURES[this.settings.architecture](network, encoded, part);
          const vectorOf = sentenceVectors(encoded);
          tf.softmax(logits)
            .arraySync()
            .forEach((probabilities, i) => {
              results[at(batch, i)] = { probabilities, vector: meanVector(at(part, i).map(vectorOf)) };
            });
        });
      }
    });
    return results;
  }

  /** The sentences that the supplementary agent takes: by sampling its policy if `random` is given, else greedily. */
  select(groups: readonly Group[], random?: Random): readonly Group[] {
    const agent = this.#agent;
    if (!agent) return groups;
    return withNetwork(this.model, (network) =>
      chunk(groups, 32).flatMap((batch) => {
        const vectorOf = scoped(() => sentenceVectors(encode(network, batch.flat())));
        return batch
          .map((views) => poolOf(views, vectorOf))
          .map((pool) => selectedViews(pool, agent.play(pool, random)));
      }),
    );
  }

  /** Policy-gradient steps of the supplementary agent. Eq. 5: a group counts as far as the main agent would keep it. */
  teachAgent(examples: readonly (Labelled & { keep: number })[], steps: number): void {
    const [agent, { random }] = [this.#agent, this];
    const supplemented = examples.filter(({ views }) => views.length > 1);
    for (let step = 0; agent && supplemented.length && step < steps; step++) {
      const batch = range(GROUPS_PER_AGENT_STEP).map(() => random.pick(supplemented));
      const outcomes = withNetwork(this.model, (network) => {
        const encoded = encode(
          network,
          batch.flatMap(({ views }) => views),
        );
        const rewardsOf = (selections: Selection[]): number[] =>
          chunk(selections, 32).flatMap((part) =>
            scoped(() =>
              tf
                .softmax(
                  ARCHITECTURES.re(
                    network,
                    encoded,
                    part.map(({ views }) => views),
                  ),
                )
                .arraySync(),
            ).map((probabilities, i) => at(probabilities, at(batch, at(part, i).pool).label)),
          );
        const vectorOf = sentenceVectors(encoded);
        return rollOut(
          agent,
          batch.map(({ views }) => poolOf(views, vectorOf)),
          rewardsOf,
          random,
        );
      });
      agent.update(
        outcomes.map((outcome) => ({
          ...outcome,
          advantage: outcome.advantage * at(batch, outcome.pool).keep,
        })),
      );
    }
  }

  #loss(network: Network, batch: readonly Labelled[]): tf.Scalar {
    const groups = batch.map(({ views }) => views);
    const logits = ARCHITECTURES[this.settings.architecture](network, encode(network, groups.flat()), groups);
    const targets = batch.flatMap(({ label }) => range(logits.shape[1]).map((i) => Number(i === label)));
    return tf.neg(tf.sum(tf.mul(tf.logSoftmax(logits), tf.tensor(targets, logits.shape))));
  }
}
