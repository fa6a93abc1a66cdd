import { at } from '../core/lists.js';
import { NONE, type View } from './features.js';
import type { Random } from '../core/random.js';
import { Adam } from './tensors/optimizers.js';
import type { Model } from '../core/model/weights.js';
import { sigmoid } from '../core/odds.js';
import { addAffineGradient, affine, cosine, reinforce } from './logistic.js';

/** Attention costs the square of a group's length. */
export const MAX_SUPPLEMENTARY = 3;

/** A sentence that may supplement a main one: the agent's state, in Eq. 2. */
interface Option {
  view: View;
  vector: Float32Array;
  /** Nearness to the main sentence, variety of entities, and likeness to the main sentence. */
  indicators: [number, number, number];
  /** The number of sentences between it and the main one. */
  distance: number;
  entities: number[];
}

/** What the agent chooses among, for one candidate. */
export interface Pool {
  main: View;
  options: Option[];
}

export interface Decision {
  option: Option;
  selected: boolean;
}

function entitiesOf({ tokens }: View): number[] {
  return [...new Set(tokens.referents)].filter((referent) => referent !== NONE);
}

/** `views` is a main sentence followed by those that may supplement it. */
export function poolOf(views: readonly View[], vectorOf: (view: View) => Float32Array): Pool {
  const main = at(views, 0);
  const options = views.slice(1).map((view): Option => {
    const [vector, entities] = [vectorOf(view), entitiesOf(view)];
    const distance = Math.abs(view.sentence - main.sentence) - 1;
    // The count is squashed to the range of the other two indicators.
    const variety = Math.tanh(entities.length / 4);
    const indicators: Option['indicators'] = [Math.exp(-distance), variety, cosine(vector, vectorOf(main))];
    return { view, vector, indicators, distance, entities };
  });
  return { main, options };
}

export function selectedViews({ main }: Pool, decisions: readonly Decision[]): View[] {
  const selected = decisions.filter((decision) => decision.selected).map(({ option }) => option.view);
  return [main, ...selected.sort((a, b) => a.sentence - b.sentence)];
}

/** The transition rule: next comes the sentence with the most entities not yet covered, then the nearest. With `lots`, any. */
export function nextOption(
  { main, options }: Pool,
  decisions: readonly Decision[],
  lots?: Random,
): Option | undefined {
  const selected = decisions.filter((decision) => decision.selected);
  if (selected.length >= MAX_SUPPLEMENTARY) return undefined;
  const covered = new Set([...entitiesOf(main), ...selected.flatMap(({ option }) => option.entities)]);
  const uncovered = ({ entities }: Option): number =>
    entities.filter((entity) => !covered.has(entity)).length;
  const left = options.filter((option) => !decisions.some((decision) => decision.option === option));
  if (lots && left.length) return lots.pick(left);
  return left.sort((a, b) => uncovered(b) - uncovered(a) || a.distance - b.distance)[0];
}

/** The agent, the paper's two ablations of it, and a fixed policy that takes the sentences next to the main one. */
export type AgentVariant = 'whole' | 'random-order' | 'no-indicators' | 'nearest';

const [LEARNING_RATE, ENTROPY_BONUS] = [0.01, 0.02];

/** The supplementary sentence-level agent. It never sees a label, so it also selects sentences at extraction. */
export class SupplementaryAgent {
  readonly #optimizer = new Adam();

  readonly #lots?: Random;

  constructor(
    private readonly model: Model,
    variant: AgentVariant = 'whole',
    random?: Random,
  ) {
    this.#lots = variant === 'random-order' ? random : undefined;
    if (variant === 'nearest') {
      model.weights.policyMix.set([1, 0]);
      model.weights.indicatorPolicy.set([40, 0, 0, -28]);
    }
    // With these at zero, neither has a gradient.
    if (variant === 'no-indicators')
      [model.weights.policyMix.subarray(0, 1), model.weights.indicatorPolicy].forEach((weights) =>
        weights.fill(0),
      );
  }

  /** α and β of Eq. 2: the weights of the indicators and of the sentence vector. */
  get mix(): { alpha: number; beta: number } {
    const { policyMix } = this.model.weights;
    return { alpha: at(policyMix, 0), beta: at(policyMix, 1) };
  }

  #terms({ indicators, vector }: Option): { byIndicators: number; byVector: number; logit: number } {
    const { indicatorPolicy, supplementaryPolicy } = this.model.weights;
    const [byIndicators, byVector] = [
      affine(indicatorPolicy, indicators),
      affine(supplementaryPolicy, vector),
    ];
    return { byIndicators, byVector, logit: this.mix.alpha * byIndicators + this.mix.beta * byVector };
  }

  chanceOf(option: Option): number {
    return sigmoid(this.#terms(option).logit);
  }

  /** Plays an episode on from `decisions` to its end: by sampling the policy if `random` is given, else greedily. */
  play(pool: Pool, random?: Random, decisions: readonly Decision[] = []): Decision[] {
    const episode = [...decisions];
    for (let option; (option = nextOption(pool, episode, this.#lots));) {
      const probability = this.chanceOf(option);
      episode.push({ option, selected: random ? random.chance(probability) : probability >= 0.5 });
    }
    return episode;
  }

  /** One policy-gradient step (Eq. 5 and 6). */
  update(outcomes: readonly (Decision & { advantage: number })[]): void {
    const { indicatorPolicy, supplementaryPolicy, policyMix } = this.model.weights;
    const zerosLike = ({ length }: Float32Array): Float32Array => new Float32Array(length);
    const [ofIndicators, ofVector, ofMix] = [
      zerosLike(indicatorPolicy),
      zerosLike(supplementaryPolicy),
      zerosLike(policyMix),
    ];
    const { alpha, beta } = this.mix;
    for (const { option, selected, advantage } of outcomes) {
      const { byIndicators, byVector, logit } = this.#terms(option);
      const slope = reinforce(logit, selected, advantage, ENTROPY_BONUS);
      addAffineGradient(ofIndicators, option.indicators, slope * alpha);
      addAffineGradient(ofVector, option.vector, slope * beta);
      ofMix[0]! += slope * byIndicators;
      ofMix[1]! += slope * byVector;
    }
    this.#optimizer.step(indicatorPolicy, ofIndicators, LEARNING_RATE);
    this.#optimizer.step(supplementaryPolicy, ofVector, LEARNING_RATE);
    this.#optimizer.step(policyMix, ofMix, LEARNING_RATE / 10);
  }
}
