import { BadMessageError } from '../core/ports/errors.js';
import { monthNumber, MONTH_PATTERN } from '../lang/en/months.js';

const EXAMPLES = { timestamp: '2018-10-23T11:48:16Z', date: '2018-10-23' };

const CLOCK =
  String.raw`(?:(?:T|,? (?:at )?)(?<hour>\d\d?)(?::?(?<minute>\d\d)(?::?(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?)` +
  String.raw`(?: ?(?<half>[AP])M)?)?` +
  String.raw` ?(?:Z|UTC?|GMT)?(?:(?<sign>[+-])(?<zoneHours>\d\d)(?::?(?<zoneMinutes>\d\d))?)?`;
const WEEKDAY = '(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?';
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?`;

const SPELLINGS = [
  String.raw`(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)${CLOCK}`,
  String.raw`(?<year>[12]\d{3})(?<month>\d\d)(?<day>\d\d)${CLOCK}`,
  String.raw`(?<year>[12]\d{3})(?<month>\d\d)(?<day>\d\d)(?<hour>\d\d)(?<minute>\d\d)(?<second>\d\d)`,
  String.raw`${WEEKDAY}${DAY}[ -](?<month>${MONTH_PATTERN}),?[ -](?<year>\d{4})${CLOCK}`,
  String.raw`${WEEKDAY}(?<month>${MONTH_PATTERN}) ${DAY},? (?<year>\d{4})${CLOCK}`,
  String.raw`(?<either>\d\d?)[-/.](?<other>\d\d?)[-/.](?<year>\d{4})${CLOCK}`,
].map((spelling) => new RegExp(`^${spelling}$`, 'i'));

function monthAndDay(
  parts: Record<string, string | undefined>,
  refusal: (reason: string) => Error,
): [number, number] {
  if (parts.month) return [Number(parts.month) || monthNumber(parts.month), Number(parts.day)];
  const [month, day] = [Number(parts.either), Number(parts.other)].sort((a, b) => a - b) as [number, number];
  if (day <= 12 && day !== month) throw refusal('is ambiguous, as the day or the month may come first');
  return [month, day];
}

function readMoment(field: keyof typeof EXAMPLES, written: string): { utc: string; localDay: string } {
  const refusal = (reason: string): BadMessageError =>
    new BadMessageError(
      `${field} ${JSON.stringify(written.slice(0, 60))} ${reason}: write it as ${EXAMPLES[field]}`,
    );
  const text = written.trim().replace(/\s+/g, ' ');
  const parts = SPELLINGS.map((spelling) => spelling.exec(text)).find(Boolean)?.groups;
  if (!parts) {
    const isCount = /^\d+(?:\.\d+)?$/.test(text);
    throw refusal(
      isCount ? 'is ambiguous, as a bare number has no unit' : 'is no full date with a known zone',
    );
  }
  const number = (name: string): number => Number(parts[name] ?? 0);
  const [month, day] = monthAndDay(parts, refusal);
  const hour = parts.half ? (number('hour') % 12) + (/p/i.test(parts.half) ? 12 : 0) : number('hour');
  const offset = (parts.sign === '-' ? -1 : 1) * (number('zoneHours') * 60 + number('zoneMinutes'));

  const date = new Date(0);
  date.setUTCFullYear(number('year'), month - 1, day);
  const exists =
    date.getUTCMonth() === month - 1 &&
    date.getUTCDate() === day &&
    Math.max(number('hour'), number('zoneHours')) < 24 &&
    Math.max(number('minute'), number('zoneMinutes'), number('second') - 1) < 60;
  const localDay = date.toISOString().slice(0, 10);
  const milliseconds = Number((parts.fraction ?? '').padEnd(3, '0').slice(0, 3));
  date.setUTCHours(hour, number('minute') - offset, number('second'), milliseconds);
  const iso = date.toISOString();
  if (!exists || !/^\d{4}-/.test(iso)) throw refusal('is not on the calendar');
  return { utc: iso, localDay };
}

/** Any unambiguous spelling of a moment, as a fixed-width UTC ISO string. With no zone, it is in UTC. */
export function normalizeTimestamp(written: string): string {
  return readMoment('timestamp', written).utc;
}

/** The same as `YYYY-MM-DD`, in the zone that it is written in. */
export function calendarDay(written: string): string {
  return readMoment('date', written).localDay;
}
