import { inTextOrder, type Thing } from '../core/document.js';
import { valuesAgree } from '../facts/agreement.js';
import { isBefore } from '../facts/time.js';
import { groupBy } from '../lists.js';
import type { QualifierClaim } from './claims.js';

const [START_TIME, END_TIME] = ['P580', 'P582'];
/** "Together with" and "has part": one statement may have several. */
const LISTS = ['P1706', 'P527'];
/** The logit at which a value is believed beside, or in place of, a surer one. */
const SURE = 2;

const precisionOf = ({ value }: Thing): number => (value.type === 'time' ? value.precision : 0);

/** Of dates that may be the same, such as a year and a day in it, keeps the finest that is sure, or else the surest. */
export function distinct<T extends { logit: number }>(items: readonly T[], thingOf: (item: T) => Thing): T[] {
  const rank = (item: T): number => (item.logit >= SURE ? precisionOf(thingOf(item)) : 0);
  const kept: T[] = [];
  for (const item of items.toSorted((a, b) => rank(b) - rank(a) || b.logit - a.logit)) {
    const { value } = thingOf(item);
    if (value.type !== 'time' || !kept.some((other) => valuesAgree(thingOf(other).value, value)))
      kept.push(item);
  }
  return kept;
}

function clash(a: QualifierClaim, b: QualifierClaim): boolean {
  if (a.property === b.property) return !LISTS.includes(a.property);
  const [start, end] = [START_TIME, END_TIME].map((role) => [a, b].find(({ property }) => property === role));
  return start !== undefined && end !== undefined && isBefore(end.thing.value, start.thing.value);
}

/**
 * Sorts a triple's qualifiers into statements. One that can't be of the last ("from 1921 to 1925, and again from 1930")
 * starts another. A triple with no qualifier is one statement.
 */
export function termsOf(qualifiers: readonly QualifierClaim[]): QualifierClaim[][] {
  // "After 1990" is no start time, and a qualifier has no qualifiers to say so.
  const exact = qualifiers.filter(({ thing }) => thing.hedge?.value.type !== 'time');
  const fillers = [...groupBy(exact, ({ property }) => property).values()].flatMap((same) =>
    // A second filler makes a second statement, which takes more than even odds.
    distinct(same, ({ thing }) => thing).filter(({ logit }, n) => !n || logit >= SURE),
  );
  const terms: QualifierClaim[][] = [[]];
  for (const filler of fillers.sort((a, b) => inTextOrder(a.mention, b.mention))) {
    if (terms.at(-1)?.some((other) => clash(filler, other))) terms.push([]);
    terms.at(-1)?.push(filler);
  }
  return terms;
}
