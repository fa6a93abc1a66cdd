import { mean, range } from '../../core/lists.js';
import type { Random } from '../../core/random.js';
import { Adam } from '../../extract/tensors/optimizers.js';
import type { Model } from '../../core/model/weights.js';
import { sigmoid } from '../../core/odds.js';
import { addAffineGradient, affine, reinforce } from '../../extract/logistic.js';
import type { Choice } from './rewards.js';

const [STEPS, BATCH, SAMPLES] = [400, 64, 3];

interface AgentSettings {
  /** The learning rate and weight decay of a property's own weights. */
  rate: number;
  decay: number;
  /** The entropy bonus, in the units of the gains. */
  entropy: number;
}

const INDICATOR_RATE = 0.02;

/**
 * The main sentence-level agent: it decides whether a main sentence's distant label is right. Eq. 1 never sees the
 * label, so it can't tell a wrong one; here each property has its own weights, and all share those of the indicators.
 */
export class MainAgent {
  readonly #optimizer: Adam;
  readonly #sharedOptimizer = new Adam();
  readonly #policies: Float32Array;
  readonly #width: number;
  #shared?: Float32Array;

  constructor(
    { spec, weights }: Model,
    private readonly settings: AgentSettings,
    private readonly random: Random,
  ) {
    this.#optimizer = new Adam(settings.decay);
    this.#policies = weights.mainPolicy;
    this.#width = weights.mainPolicy.length / spec.properties.length;
  }

  /** Learns from these choices, and gives the probability of keeping each label. */
  judge(choices: readonly Choice[]): number[] {
    if (!choices[0]) return [];
    const shared = (this.#shared ??= new Float32Array(choices[0].indicators.length + 1));
    for (const step of range(STEPS)) {
      const batch = range(BATCH).map(() => this.random.pick(choices));
      this.#step(batch, shared, 1 - step / STEPS);
    }
    return choices.map((choice) => sigmoid(this.#logit(choice, shared)));
  }

  #row(of: Float32Array, property: number): Float32Array {
    return of.subarray(property * this.#width, (property + 1) * this.#width);
  }

  #logit({ property, vector, indicators }: Choice, shared: Float32Array): number {
    return affine(this.#row(this.#policies, property), vector) + affine(shared, indicators);
  }

  /** One policy-gradient step (Eq. 5 and 6). The baseline is the mean reward of the sampled actions. */
  #step(batch: readonly Choice[], shared: Float32Array, scale: number): void {
    const { rate, entropy } = this.settings;
    const [ofPolicies, ofShared] = [new Float32Array(this.#policies.length), new Float32Array(shared.length)];
    for (const choice of batch) {
      const logit = this.#logit(choice, shared);
      const actions = range(SAMPLES).map(() => this.random.chance(sigmoid(logit)));
      const rewardOf = (kept: boolean): number => (kept ? choice.gain : 0);
      const baseline = mean(actions.map(rewardOf));
      const slope = mean(actions.map((kept) => reinforce(logit, kept, rewardOf(kept) - baseline, entropy)));
      addAffineGradient(this.#row(ofPolicies, choice.property), choice.vector, slope);
      addAffineGradient(ofShared, choice.indicators, slope);
    }
    this.#optimizer.step(this.#policies, ofPolicies, scale * rate);
    this.#sharedOptimizer.step(shared, ofShared, scale * INDICATOR_RATE);
  }
}
