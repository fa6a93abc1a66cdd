import type { TimeValue } from '../../schemas/value.js';
import { inTextOrder, type Thing } from '../core/document.js';
import { END_TIME, isBefore, PRECISION, START_TIME, timeParts, timesAgree } from '../core/time.js';
import { groupBy } from '../core/lists.js';
import type { QualifierClaim, Reading } from './claims.js';

/** "Together with" and "has part": one statement may have several. */
const LISTS = ['P1706', 'P527'];
/** The logit at which a value is believed in place of a surer one, and beside it. */
const SURE = 2;
const ANOTHER_TERM = 1;

const precisionOf = ({ value }: Thing): number => (value.type === 'time' ? value.precision : 0);

/** Dates, filed by year so that each is compared with few. */
class Calendar {
  readonly #all: TimeValue[] = [];
  readonly #byYear = new Map<number | undefined, TimeValue[]>();

  /** Adds a date unless it may be one that is there, and says whether it did. */
  admits(date: TimeValue): boolean {
    const year = date.precision >= PRECISION.year ? timeParts(date).year : undefined;
    const [own, vague] = [this.#byYear.get(year) ?? [], this.#byYear.get(undefined) ?? []];
    if ((year === undefined ? this.#all : [...own, ...vague]).some((other) => timesAgree(other, date)))
      return false;
    this.#all.push(date);
    this.#byYear.set(year, [...own, date]);
    return true;
  }
}

/**
 * Of dates that may be the same, such as a year and a day in it, keeps the finest that is sure, or else the surest.
 * One from a sentence that lost words comes last.
 */
export function distinct<T extends Reading>(items: readonly T[], thingOf: (item: T) => Thing): T[] {
  const rank = (item: T): number =>
    !item.isWhole ? -1 : item.logit >= SURE ? precisionOf(thingOf(item)) : 0;
  const calendar = new Calendar();
  return items
    .toSorted((a, b) => rank(b) - rank(a) || b.logit - a.logit)
    .filter((item) => {
      const { value } = thingOf(item);
      return value.type !== 'time' || calendar.admits(value);
    });
}

/**
 * Sorts a triple's qualifiers into statements. One that can't be of the last ("from 1921 to 1925, and again from 1930")
 * starts another. A triple with no qualifier is one statement.
 */
export function termsOf(qualifiers: readonly QualifierClaim[]): QualifierClaim[][] {
  const byRole = groupBy(qualifiers, ({ property }) => property);
  const [starts = [], ends = []] = [byRole.get(START_TIME), byRole.get(END_TIME)];
  // A lone start and a lone end that were read together are of one term, though it breaks a constraint.
  const isOneTerm =
    starts.length === 1 && ends.length === 1 && starts[0]?.candidate.window === ends[0]?.candidate.window;
  const clashes = (filler: QualifierClaim, term: QualifierClaim[]): boolean => {
    if (LISTS.includes(filler.property)) return false;
    if (term.some(({ property }) => property === filler.property)) return true;
    const [start, end] = [START_TIME, END_TIME].map((role) =>
      [filler, ...term].find(({ property }) => property === role),
    );
    return (
      !isOneTerm && start !== undefined && end !== undefined && isBefore(end.thing.value, start.thing.value)
    );
  };
  const options = [...byRole.values()].map((same) => distinct(same, ({ thing }) => thing));
  // A second filler makes a second statement, which takes more than even odds. Its other roles then need no more.
  const isSure = ({ logit }: QualifierClaim, n: number): boolean => !n || logit >= ANOTHER_TERM;
  const termCount = options.reduce(
    (most, same) => Math.max(most, LISTS.includes(same[0]!.property) ? 1 : same.filter(isSure).length),
    1,
  );
  const fillers = options.flatMap((same) => same.filter((one, n) => isSure(one, n) || n < termCount));
  const terms: QualifierClaim[][] = [[]];
  for (const filler of fillers.sort((a, b) => inTextOrder(a.mention, b.mention))) {
    if (clashes(filler, terms.at(-1) ?? [])) terms.push([]);
    terms.at(-1)?.push(filler);
  }
  return terms;
}
