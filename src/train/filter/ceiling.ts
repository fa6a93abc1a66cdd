import { sum } from '../../core/lists.js';
import { best } from '../../core/odds.js';
import { byPair, type Sighting } from '../sightings.js';

/** The shares of unrelated pairs that score under a ceiling at most, and under the logit that hardly a right label does. */
const [NEARLY_ALL, LOWER_PART] = [0.95, 0.85];

export interface WeightedLogit {
  logit: number;
  weight: number;
}

/** Each two things, in their best sentence for the property at this row. */
export function bestLogits(sightings: readonly Sighting[], row: number): WeightedLogit[] {
  return byPair(sightings).map((same) =>
    best(
      same.map(({ logits, weight }) => ({ logit: logits.get(row) ?? -Infinity, weight })),
      ({ logit }) => logit,
    )!,
  );
}

function quantile(scored: readonly WeightedLogit[], share: number): number {
  let left = share * sum(scored.map(({ weight }) => weight));
  const rising = scored.toSorted((a, b) => a.logit - b.logit);
  return rising.find(({ weight }) => (left -= weight) < 0)?.logit ?? Infinity;
}

/**
 * The logit under which a label is in doubt, on the scale of any scorer. A wrong label scores as an unrelated pair does,
 * but under a weak scorer so do many right ones. So it lies above no more `readings` than seem wrong, to judge by how
 * many are among the lower unrelated pairs (Storey 2002).
 */
export function ceilingOf(
  unrelated: readonly WeightedLogit[],
  readings: readonly number[],
): number | undefined {
  if (!unrelated.length) return undefined;
  const low = quantile(unrelated, LOWER_PART);
  const wrongShare = readings.filter((reading) => reading < low).length / readings.length / LOWER_PART;
  const labels = readings.map((logit) => ({ logit, weight: 1 }));
  return Math.min(quantile(unrelated, NEARLY_ALL), quantile(labels, wrongShare));
}
