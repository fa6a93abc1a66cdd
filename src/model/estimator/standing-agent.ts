import { at, groupBy, mean, range } from '../../lists.js';
import type { Random } from '../random.js';
import { Adam } from '../tensors/optimizers.js';
import type { Model } from '../weights.js';
import { addAffineGradient, affine, reinforce, sigmoid } from './logistic.js';
import type { MainState } from './main-agent.js';

/** A state, with what the extractor has made of its label all along. */
interface Remembered extends MainState {
  /** The geometric mean of its rewards so far, over the mean of those in its class. */
  standing: number;
}

/** Rejecting earns what a label of this standing would. With nothing for it, the agent would learn to keep all. */
const REJECTION_STANDING = 0.3;
const [STEPS, BATCH, SAMPLES] = [300, 64, 3];
/** A property's own weights are many, and could learn its labels by heart, so they move slowly and decay. */
const RATES = { own: 0.002, decay: 10, shared: 0.02 };
const LEAST_REWARD = 1e-4;

/**
 * A main agent that also sees a label's standing, and is rewarded by it. An extractor comes to believe a wrong label
 * too, only later than a right one, so its earlier verdicts go on counting.
 */
export class StandingAgent {
  readonly #optimizer = new Adam(RATES.decay);
  readonly #sharedOptimizer = new Adam();
  readonly #policies: Float32Array;
  readonly #width: number;
  /** The weight of a label's standing, and a bias, for all properties. It starts by keeping. */
  readonly #shared = Float32Array.of(0, 1);
  #logRewards: number[] = [];
  #judgements = 0;

  constructor({ spec, weights }: Model) {
    this.#policies = weights.mainPolicy;
    this.#width = weights.mainPolicy.length / spec.properties.length;
  }

  /** Learns from these rewards, and gives the probability of keeping each label. The labels must be the same each time. */
  judge(states: readonly MainState[], random: Random): number[] {
    const remembered = this.#remember(states);
    for (let step = 0; step < STEPS && states.length; step++)
      this.#step(
        range(BATCH).map(() => random.pick(remembered)),
        random,
      );
    return remembered.map((state) => sigmoid(this.#logit(state)));
  }

  #remember(states: readonly MainState[]): Remembered[] {
    this.#logRewards = states.map(
      ({ reward }, i) => (this.#logRewards[i] ?? 0) + Math.log(reward + LEAST_REWARD),
    );
    const count = ++this.#judgements;
    const rewards = this.#logRewards.map((total) => Math.exp(total / count));
    const classes = groupBy(range(states.length), (i) => at(states, i).property);
    const means = new Map(
      [...classes].map(([property, members]) => [property, mean(members.map((i) => at(rewards, i)))]),
    );
    return states.map((state, i) => ({
      ...state,
      standing: at(rewards, i) / (means.get(state.property) ?? 1),
    }));
  }

  #row(of: Float32Array, property: number): Float32Array {
    return of.subarray(property * this.#width, (property + 1) * this.#width);
  }

  #logit({ property, vector, standing }: Remembered): number {
    return affine(this.#row(this.#policies, property), vector) + affine(this.#shared, [Math.log(standing)]);
  }

  /** One policy-gradient step (Eq. 5 and 6). The baseline is the mean reward of the sampled actions. */
  #step(batch: readonly Remembered[], random: Random): void {
    const [ofPolicies, ofShared] = [
      new Float32Array(this.#policies.length),
      new Float32Array(this.#shared.length),
    ];
    for (const state of batch) {
      const logit = this.#logit(state);
      const actions = range(SAMPLES).map(() => random.chance(sigmoid(logit)));
      const rewardOf = (kept: boolean): number => Math.log(kept ? state.standing : REJECTION_STANDING);
      const baseline = mean(actions.map(rewardOf));
      const slope = mean(actions.map((kept) => reinforce(logit, kept, rewardOf(kept) - baseline)));
      addAffineGradient(this.#row(ofPolicies, state.property), state.vector, slope);
      addAffineGradient(ofShared, [Math.log(state.standing)], slope);
    }
    this.#optimizer.step(this.#policies, ofPolicies, RATES.own);
    this.#sharedOptimizer.step(this.#shared, ofShared, RATES.shared);
  }
}
