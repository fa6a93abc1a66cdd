import type { FactNode } from '../../schemas/graph.js';
import type { Qualifier, TimeValue } from '../../schemas/value.js';
import { BadMessageError, UsageError } from '../core/ports/errors.js';
import { daySpan, dayToDate, END_TIME, PRECISION, START_TIME, timeValue } from '../core/time.js';
import { calendarDay } from '../parse/timestamp.js';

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

const REPLACED_BY = 'P1366';

/** Whether it has an end time, though that be unknown, or a successor. */
export const hasEnded = ({ qualifiers }: { qualifiers: Qualifier[] }): boolean =>
  qualifiers.some(({ property }) => property === END_TIME || property === REPLACED_BY);

/** The first and last Gregorian day that a fact's start and end may mean. */
export function dateBounds(qualifiers: Qualifier[]): DateBounds {
  const [startEarliest, startLatest] = bounds(qualifiers, START_TIME);
  const [endEarliest, endLatest] = bounds(qualifiers, END_TIME);
  return { startEarliest, startLatest, endEarliest, endLatest };
}

/** A first and a last day, as `YYYY-MM-DD`. */
export type Days = [first: string, last: string];

export function daysIn(time: TimeValue): Days {
  const [first, last] = daySpan(time);
  return [isoDate(first), isoDate(last)];
}

/** Those of a year, a month or a day, as a user writes it. */
export function daysOf(date: string): Days {
  const [, year, month] = /^(\d{1,4})(?:-(0[1-9]|1[0-2]))?$/.exec(date.trim()) ?? [];
  const parts = { year: Number(year), month: Number(month), day: 0 };
  if (year) return daysIn(timeValue(parts, month ? PRECISION.month : PRECISION.year));
  try {
    return [calendarDay(date), calendarDay(date)];
  } catch (error) {
    throw error instanceof BadMessageError ? new UsageError(error.message) : error;
  }
}
