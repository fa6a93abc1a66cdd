import { at, mean, sum } from '../../core/lists.js';
import type { Random } from '../../core/random.js';
import { readingStandings, standings, typicalities } from './indicators.js';
import { withinProperties, type MainState } from './labels.js';

/** What the main agent sees of a label, and how much more it earns by keeping the label than by dropping it. */
export interface Choice extends Pick<MainState, 'property' | 'vector'> {
  indicators: number[];
  gain: number;
}

/** Under the full mean, the lower half of even a flawless class would be worth dropping. */
const DROPPING_SHARE = 0.8;

/** Eq. 4. Dropping earns near the mean reward of the label's class: with nothing for it, the agent would keep all. */
export function paperChoices(states: readonly MainState[]): Choice[] {
  return withinProperties(states, (same) => {
    const dropping = DROPPING_SHARE * mean(same.map(({ reward }) => reward));
    return same.map(({ property, vector, reward }) => ({
      property,
      vector,
      indicators: [],
      gain: reward - dropping,
    }));
  });
}

/** What the extractor's belief, typicality, the independent reading and a qualifier in the sentence each pay. */
const PAY = [1, 0.5, 4, 3];

/**
 * Pays for a label by its indicators. An extractor comes to believe a wrong label too,
 * only later than a right one, so each is the mean over all judgements so far. The labels must be the same each time.
 */
export function rememberedChoices(random: Random): (states: readonly MainState[]) => Choice[] {
  const totals: number[][] = [];
  let judgements = 0;
  return (states) => {
    const measures = [
      standings(states),
      typicalities(states, random),
      readingStandings(states),
      states.map(({ corroborated }) => Number(!!corroborated)),
    ];
    judgements++;
    return states.map(({ property, vector }, i) => {
      const total = (totals[i] = measures.map((measure, j) => (totals[i]?.[j] ?? 0) + at(measure, i)));
      const indicators = total.map((value) => value / judgements);
      return { property, vector, indicators, gain: sum(indicators.map((value, j) => value * at(PAY, j))) };
    });
  };
}
