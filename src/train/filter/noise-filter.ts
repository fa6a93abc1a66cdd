import type { FilterName } from '../../../schemas/model.js';
import { at } from '../../core/lists.js';
import type { Random } from '../../core/random.js';
import type { Model } from '../../core/model/weights.js';
import { sigmoid } from '../../core/odds.js';
import { readingStandings } from './indicators.js';
import { withinProperties, type MainState } from './labels.js';
import { MainAgent } from './main-agent.js';
import { paperChoices, rememberedChoices } from './rewards.js';

/** What a filter makes of each label. */
interface Verdicts {
  /** How much it believes the label, from 0 to 1. */
  keep: number[];
  dropped: boolean[];
}

/** Judges the same labels, in the same order, each time that the extractor has learned more. */
export type NoiseFilter = (states: readonly MainState[]) => Verdicts;

export interface FilterSettings {
  filter: FilterName;
  /** The most that may be dropped of any one property's labels. The plain filters drop just that much. */
  maxDropShare: number;
}

interface Judge {
  believe: (states: readonly MainState[]) => number[];
  /** A label that is believed less may be dropped. */
  threshold: number;
}

const JUDGES: Record<FilterName, (model: Model, random: Random) => Judge> = {
  sde: (model, random) => {
    // A property's own weights are many, and could learn its labels by heart, so they move slowly and decay.
    const agent = new MainAgent(model, { rate: 0.01, decay: 1, entropy: 0.5 }, random);
    const choicesOf = rememberedChoices(random);
    return { believe: (states) => agent.judge(choicesOf(states)), threshold: 0.5 };
  },
  'sde-paper': (model, random) => {
    const agent = new MainAgent(model, { rate: 0.03, decay: 0, entropy: 0.02 }, random);
    return { believe: (states) => agent.judge(paperChoices(states)), threshold: 0.5 };
  },
  reading: () => ({ believe: (states) => readingStandings(states).map(sigmoid), threshold: 0.5 }),
  'small-loss': () => ({ believe: (states) => states.map(({ reward }) => reward), threshold: Infinity }),
  random: (_, random) => {
    let lots: number[] | undefined;
    return { believe: (states) => (lots ??= states.map(() => random.next())), threshold: Infinity };
  },
  none: () => ({ believe: (states) => states.map(() => 1), threshold: 0 }),
};

/** Drops the labels that are doubted, the most doubted first, up to a share of each property's. */
export function noiseFilter(
  { filter, maxDropShare }: FilterSettings,
  model: Model,
  random: Random,
): NoiseFilter {
  const { believe, threshold } = JUDGES[filter](model, random);
  return (states) => {
    const keep = believe(states);
    const labels = states.map(({ property }, i) => ({ property, keep: at(keep, i) }));
    const dropped = withinProperties(labels, (same) => {
      const doubted = same.filter((label) => label.keep < threshold).sort((a, b) => a.keep - b.keep);
      const chosen = new Set(doubted.slice(0, Math.floor(maxDropShare * same.length)));
      return same.map((label) => chosen.has(label));
    });
    return { keep, dropped };
  };
}
