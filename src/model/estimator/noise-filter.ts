import type { FilterName } from '../../../schemas/model.js';
import { at, groupBy, range } from '../../lists.js';
import type { Random } from '../random.js';
import type { Model } from '../weights.js';
import { MainAgent, type MainState } from './main-agent.js';
import { StandingAgent } from './standing-agent.js';

/** What a filter makes of each label. */
export interface Verdicts {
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

/** Drops the labels that are believed less than `threshold`, the least first, up to `share` of each property's. */
function verdictsOf(
  states: readonly MainState[],
  keep: number[],
  threshold: number,
  share: number,
): Verdicts {
  const dropped = states.map(() => false);
  for (const labels of groupBy(range(states.length), (i) => at(states, i).property).values()) {
    const doubted = labels.filter((i) => at(keep, i) < threshold).sort((a, b) => at(keep, a) - at(keep, b));
    for (const i of doubted.slice(0, Math.floor(share * labels.length))) dropped[i] = true;
  }
  return { keep, dropped };
}

export function noiseFilter(
  { filter, maxDropShare }: FilterSettings,
  model: Model,
  random: Random,
): NoiseFilter {
  if (filter === 'none')
    return (states) =>
      verdictsOf(
        states,
        states.map(() => 1),
        0,
        0,
      );
  if (filter === 'small-loss')
    return (states) =>
      verdictsOf(
        states,
        states.map(({ reward }) => reward),
        Infinity,
        maxDropShare,
      );
  if (filter === 'random') {
    let lots: number[] | undefined;
    return (states) => verdictsOf(states, (lots ??= states.map(() => random.next())), Infinity, maxDropShare);
  }
  const agent = filter === 'sde' ? new MainAgent(model) : new StandingAgent(model);
  return (states) => verdictsOf(states, agent.judge(states, random), 0.5, maxDropShare);
}
