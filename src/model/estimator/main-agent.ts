import { chunks, groupBy, mean, range } from '../../lists.js';
import type { Random } from '../random.js';
import { Adam } from '../tensors/optimizers.js';
import type { Model } from '../weights.js';
import { addAffineGradient, affine, reinforce, sigmoid } from './logistic.js';

/** A distantly labelled main sentence, as the frozen extractor sees it. */
export interface MainState {
  property: number;
  /** The sentence's PCNN vector. */
  vector: Float32Array;
  /** Eq. 4: exp(−cross-entropy), which is the probability that the extractor gives the label. */
  reward: number;
}

/** Under the full mean, the lower half of even a flawless class would be worth rejecting. */
const REJECTION_SHARE = 0.8;
const STEPS = 80;
const SAMPLES = 3;
const BATCH = 64;
const LEARNING_RATE = 0.01;

/**
 * The main sentence-level agent: it decides whether a main sentence's distant label is right. Eq. 1 never sees the
 * label, so it can't tell a wrong one; here each property has its own weights.
 */
export class MainAgent {
  readonly #optimizer = new Adam();
  readonly #policies: Float32Array[];

  constructor({ spec, weights }: Model) {
    const width = weights.mainPolicy.length / spec.properties.length;
    this.#policies = spec.properties.map((_, i) => weights.mainPolicy.subarray(i * width, (i + 1) * width));
  }

  #logit({ property, vector }: MainState): number {
    return affine(this.#policies[property]!, vector);
  }

  /** Learns from these rewards, and gives the probability of keeping each label. */
  judge(states: readonly MainState[], random: Random): number[] {
    this.#train(states, random);
    return states.map((state) => sigmoid(this.#logit(state)));
  }

  /**
   * Policy-gradient steps for each property. Rejecting a sentence earns near the mean reward of its class, or the agent
   * would learn to keep everything; the baseline is the mean reward of the sampled actions.
   */
  #train(states: readonly MainState[], random: Random): void {
    for (const [property, labelled] of groupBy(states, (state) => state.property)) {
      const policy = this.#policies[property]!;
      const rejection = REJECTION_SHARE * mean(labelled.map(({ reward }) => reward));
      const drawn = range(STEPS * BATCH).map(() => random.pick(labelled));
      for (const batch of chunks(drawn, BATCH)) {
        const gradient = new Float32Array(policy.length);
        for (const state of batch) {
          const logit = this.#logit(state);
          const actions = range(SAMPLES).map(() => random.chance(sigmoid(logit)));
          const rewardOf = (kept: boolean): number => (kept ? state.reward : rejection);
          const baseline = mean(actions.map(rewardOf));
          const slope = mean(actions.map((kept) => reinforce(logit, kept, rewardOf(kept) - baseline)));
          addAffineGradient(gradient, state.vector, slope);
        }
        this.#optimizer.step(policy, gradient, LEARNING_RATE);
      }
    }
  }
}
