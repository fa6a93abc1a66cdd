import { at, groupBy, mean, range } from '../../core/lists.js';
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
/** More subjects than this say no more for a value. */
const FULL_SUPPORT = 8;
const CORROBORATION = 3;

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

/** How many subjects have each label's value, on a log scale. A wrong link seldom has company, nor a chance mention a qualifier. */
export function supports(states: readonly MainState[]): number[] {
  return withinProperties(states, (same) => {
    const support: number[] = [];
    for (const sharers of groupBy(range(same.length), (i) => at(same, i).fact?.value).values()) {
      const subjects = new Set(sharers.map((i) => at(same, i).fact?.subject));
      for (const i of sharers) support[i] = Math.log(Math.min(subjects.size, FULL_SUPPORT));
    }
    return centred(support).map((value, i) => value + (at(same, i).corroborated ? CORROBORATION : 0));
  });
}
