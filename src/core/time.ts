import { JULIAN, type Qualifier, type TimeValue, type Value } from '../../schemas/value.js';
import { byIdentity } from './memo.js';

export const PRECISION = { millennium: 6, century: 7, decade: 8, year: 9, month: 10, day: 11 } as const;

export const [START_TIME, END_TIME] = ['P580', 'P582'];

/** Of a fact that holds no longer, where the text does not say since when. It is Wikidata's "unknown value". */
export const DATE_OF_BIRTH = 'P569';
export const UNKNOWN_END = { property: END_TIME, value: { type: 'string', value: 'unknown' } } as const;

export const isUnknownEnd = ({ property, value }: Qualifier): boolean =>
  property === END_TIME && value.type === 'string';

const DAY_MS = 86_400_000;

export interface TimeParts {
  /** Signed, with no year 0: -44 is 44 BCE. */
  year: number;
  month: number;
  day: number;
}

export function timeValue({ year, month, day }: TimeParts, precision: number, julian = false): TimeValue {
  const pad = (part: number, width: number): string => String(Math.abs(part)).padStart(width, '0');
  const [mm, dd] = [precision >= PRECISION.month ? month : 0, precision >= PRECISION.day ? day : 0];
  const time = `${year < 0 ? '-' : '+'}${pad(year, 4)}-${pad(mm, 2)}-${pad(dd, 2)}T00:00:00Z`;
  return { type: 'time', time, precision, ...(julian && { calendarmodel: JULIAN }) };
}

export function timeParts({ time }: Pick<TimeValue, 'time'>): TimeParts {
  const [, year, month, day] = /^([+-]?\d+)-(\d\d)-(\d\d)/.exec(time) ?? [];
  return { year: Number(year), month: Number(month), day: Number(day) };
}

/** Days since 1970-01-01. Plain arithmetic, since `Date` reads the year 41 as 1941 and stops at 275,760. */
function dayNumber(year: number, month: number, day: number, julian: boolean): number {
  const marchYear = (year < 0 ? year + 1 : year) - (month < 3 ? 1 : 0);
  const sinceMarch = Math.floor((153 * ((month + 9) % 12) + 2) / 5) + day - 1;
  const leapCorrection = julian ? -2 : Math.floor(marchYear / 400) - Math.floor(marchYear / 100);
  return 365 * marchYear + Math.floor(marchYear / 4) + leapCorrection + sinceMarch - 719_468;
}

/** Decades count from a year that ends in 0; the 20th century runs from 1901 to 2000. */
function yearSpan(year: number, precision: number): [number, number] {
  const length = 10 ** (PRECISION.year - precision);
  const size = Math.abs(year);
  const first = precision === PRECISION.decade ? size - (size % 10) : size - ((size - 1) % length);
  return year < 0 ? [-(first + length - 1), -first] : [first, first + length - 1];
}

/** The first and last day that a time may mean, in days since 1970-01-01. */
export function daySpan(value: TimeValue): [number, number] {
  const { year, month, day } = timeParts(value);
  const at = (y: number, m: number, d: number): number => dayNumber(y, m, d, value.calendarmodel === JULIAN);
  if (value.precision >= PRECISION.day) return [at(year, month, day), at(year, month, day)];
  if (value.precision === PRECISION.month) {
    return [at(year, month, 1), month === 12 ? at(year, 12, 31) : at(year, month + 1, 1) - 1];
  }
  const [first, last] = yearSpan(year, value.precision);
  return [at(first, 1, 1), at(last, 12, 31)];
}

export function dayToDate(day: number): Date {
  return new Date(day * DAY_MS);
}

const spansOf = byIdentity((value: TimeValue) => ({
  exact: daySpan(value),
  named: daySpan({ ...value, calendarmodel: undefined }),
}));

function endsBefore(a: TimeValue, b: TimeValue): boolean {
  // A year or a month names the same period in both calendars, though their edges lie days apart.
  const kind = a.precision >= PRECISION.day && b.precision >= PRECISION.day ? 'exact' : 'named';
  return spansOf(a)[kind][1] < spansOf(b)[kind][0];
}

/** Whether both are times, and all that `a` may mean comes before all that `b` may. */
export function isBefore(a: Value, b: Value): boolean {
  return a.type === 'time' && b.type === 'time' && endsBefore(a, b);
}

/** Whether both may mean the same moment: 9 June 1952 and 1952 do. */
export function timesAgree(a: TimeValue, b: TimeValue): boolean {
  return !endsBefore(a, b) && !endsBefore(b, a);
}

/** A plain number, read as a year. */
export function yearOf({ amount }: { amount: string }): TimeValue {
  return timeValue({ year: Math.trunc(Number(amount)), month: 0, day: 0 }, PRECISION.year);
}

export function timeLabel(value: TimeValue): string {
  const { year, month, day } = timeParts(value);
  const parts = [month, day].slice(0, Math.max(0, value.precision - PRECISION.year));
  const date = [Math.abs(year), ...parts.map((part) => String(part).padStart(2, '0'))].join('-');
  const label =
    value.precision === PRECISION.decade
      ? `${date}s`
      : value.precision < PRECISION.decade
        ? `c. ${date}`
        : date;
  return year < 0 ? `${label} BCE` : label;
}
