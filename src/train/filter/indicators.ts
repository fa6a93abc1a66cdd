import { at, mean } from '../../core/lists.js';
import type { Random } from '../../core/random.js';
import { withinProperties, type MainState } from './labels.js';
import { logit } from '../../core/odds.js';
import { cosine } from '../../extract/logistic.js';

/** A label stands at zero when its odds are this much of those of its property's mean reward. */
const NEUTRAL_ODDS = 0.2;
/** However sure the extractor is of a property, a label that it merely believes is not in doubt. */
const HIGHEST_MEAN = 0.95;
/** A label is compared with this many of its property's, and the nearest few count. */
const [COMPARED, NEAREST] = [192, 3];
const LEAST_DISTANCE = 0.005;
/** A reading stands at zero this far below a good one of its property, but never above this logit. */
const NEUTRAL = { tuned: { gap: 6, highest: -4 }, outOfFold: { gap: 2, highest: 0 } };

const centred = (values: number[]): number[] => {
  const centre = mean(values);
  return values.map((value) => value - centre);
};

/** The extractor's log-odds of each label, above those that are neutral in its property, however well that is learned. */
export function standings(states: readonly MainState[]): number[] {
  return withinProperties(states, (same) => {
    const neutral =
      logit(Math.min(HIGHEST_MEAN, mean(same.map(({ reward }) => reward)))) + Math.log(NEUTRAL_ODDS);
    return same.map(({ reward }) => logit(reward) - neutral);
  });
}

/** How near each sentence lies to others with its label, on a log scale. An extractor can learn an odd one by heart. */
export function typicalities(states: readonly MainState[], random: Random): number[] {
  const nearness = withinProperties(states, (same) => {
    const compared = random.shuffled(same).slice(0, COMPARED);
    return same.map((state) => {
      const others = compared.filter((other) => other !== state);
      const distances = Float64Array.from(others, ({ vector }) => 1 - cosine(state.vector, vector)).sort();
      return -Math.log(LEAST_DISTANCE + (others.length ? mean([...distances.subarray(0, NEAREST)]) : 1));
    });
  });
  return centred(nearness);
}

/**
 * Each label's reading, above the neutral one. That follows the upper quartile of its property, so it stays where it
 * is however many labels are wrong, and is low where the property is barely known.
 */
export function readingStandings(states: readonly MainState[]): number[] {
  return withinProperties(states, (same) => {
    const sorted = Float64Array.from(same, ({ reading = 0 }) => reading).sort();
    const { ceiling } = at(same, 0);
    const { gap, highest } = ceiling === undefined ? NEUTRAL.tuned : NEUTRAL.outOfFold;
    const neutral = Math.min(highest, ceiling ?? Infinity, at(sorted, Math.floor(0.75 * same.length)) - gap);
    return same.map(({ reading }) => (reading === undefined ? 0 : reading - neutral));
  });
}
