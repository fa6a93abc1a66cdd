import type { FactNode } from '../../schemas/graph.js';
import type { Qualifier } from '../../schemas/value.js';
import { daySpan, dayToDate, END_TIME, PRECISION, START_TIME, timeValue } from '../core/time.js';

const [FIRST_DAY] = daySpan(timeValue({ year: 1, month: 1, day: 1 }, PRECISION.day));
const [LAST_DAY] = daySpan(timeValue({ year: 9999, month: 12, day: 31 }, PRECISION.day));

type DateBounds = Pick<FactNode, 'startEarliest' | 'startLatest' | 'endEarliest' | 'endLatest'>;

/** Clamped to what `YYYY-MM-DD` can say. A null would make a reign that ended in 44 BCE look open-ended. */
function isoDate(day: number): string {
  return dayToDate(Math.min(Math.max(day, FIRST_DAY), LAST_DAY))
    .toISOString()
    .slice(0, 10);
}

function bounds(qualifiers: Qualifier[], role: string): [string, string] | [null, null] {
  const days = qualifiers
    .flatMap(({ property, value }) => (property === role && value.type === 'time' ? daySpan(value) : []))
    .filter((day) => !Number.isNaN(day));
  return days.length === 0 ? [null, null] : [isoDate(Math.min(...days)), isoDate(Math.max(...days))];
}

/** The first and last Gregorian day that a fact's start and end may mean. */
export function dateBounds(qualifiers: Qualifier[]): DateBounds {
  const [startEarliest, startLatest] = bounds(qualifiers, START_TIME);
  const [endEarliest, endLatest] = bounds(qualifiers, END_TIME);
  return { startEarliest, startLatest, endEarliest, endLatest };
}
