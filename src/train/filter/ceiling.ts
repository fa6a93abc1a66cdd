import { sum } from '../../core/lists.js';
import { best } from '../../core/odds.js';
import { byPair, type Sighting } from '../sightings.js';

const SHARE = 0.95;

/**
 * The logit that all but a few of these unrelated pairs stay under, each in its best sentence. A wrong label is such a
 * pair, so this tells it from a right one on the scale of any scorer, however well that has learned.
 */
export function ceilingOf(unrelated: readonly Sighting[], row: number): number | undefined {
  const logitOf = ({ logits }: Sighting): number => logits.get(row) ?? -Infinity;
  const rising = byPair(unrelated)
    .map((same) => best(same, logitOf)!)
    .sort((a, b) => logitOf(a) - logitOf(b));
  let left = SHARE * sum(rising.map(({ weight }) => weight));
  return rising.find(({ weight }) => (left -= weight) <= 0)?.logits.get(row);
}
