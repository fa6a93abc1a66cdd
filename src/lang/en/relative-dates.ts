import type { TimeValue } from '../../../schemas/value.js';
import type { DatedSpan } from '../../core/language.js';
import { overlaps } from '../../core/span.js';
import { PRECISION, timeParts, timeValue } from '../../core/time.js';
import { MONTH_PATTERN, monthNumber } from './months.js';
import { findTimes } from './times.js';
import { countsSomething } from './years.js';

const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const COUNTS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');
const STEPS: Record<string, number> = { last: -1, this: 0, next: 1 };
const DAY_MS = 86_400_000;
/** With no word of the future, a date this far ahead is as likely to be the coming one as last year's. */
const DOUBTFUL_DAYS = 45;
const CONTEXT = 120;

const STEP = '[Ll]ast|[Tt]his|[Nn]ext';
const DAY = String.raw`3[01]|[12]\d|0?[1-9]`;
const OF_YEAR = String.raw`(?:,?\s(?:of\s)?(?<yearStep>last|this|next)\syear)?`;

const FUTURE = /\b(?:will|shall|would|(?:is|are|set|due|plans?|expect(?:s|ed)?) to|scheduled|effective)\b/i;
/** "The last year" is a length of time, and "every Monday" no one day. */
const DETERMINER =
  /(?:\b(?:the|an?|his|her|its|their|my|our|that|every|each|following|previous|first|second|third)|['’]s)\s$/i;
const OTHER_YEAR = /^,?\s(?:of\s)?(?:that|the same|the following|the next|the previous|each|every)\syear/;

interface Match {
  groups: Record<string, string | undefined>;
  before: string;
  after: string;
  today: Date;
}

function valueOf(date: Date, precision: number): TimeValue {
  const parts = { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() };
  return timeValue(parts, precision);
}

const daysFrom = (today: Date, days: number): Date => new Date(today.getTime() + days * DAY_MS);

function shifted(today: Date, count: number, unit = ''): TimeValue | undefined {
  const [year, month] = [today.getUTCFullYear(), today.getUTCMonth()];
  if (unit === 'year') return valueOf(new Date(Date.UTC(year + count, 0)), PRECISION.year);
  if (unit === 'month') return valueOf(new Date(Date.UTC(year, month + count)), PRECISION.month);
  if (unit === 'day') return valueOf(daysFrom(today, count), PRECISION.day);
  // No precision is a week, so it is the month or the year that holds all of it.
  const monday = daysFrom(today, 7 * count - ((today.getUTCDay() + 6) % 7));
  return [PRECISION.month, PRECISION.year]
    .filter((precision) => valueOf(monday, precision).time === valueOf(daysFrom(monday, 6), precision).time)
    .map((precision) => valueOf(monday, precision))[0];
}

/** "It will open on Monday" and "On Monday it will open" look ahead, but "It said on Monday that it will" does not. */
function looksAhead({ before, after }: Match): boolean {
  const opensSentence = /^(?:\w+\s)?$/.test(before);
  return FUTURE.test(
    opensSentence ? after.split(/\b(?:said|that|\w+ed)\b/)[0]! : before.split(/[,;]/).at(-1)!,
  );
}

const stepOf = ({ groups: { step = '' } }: Match): number | undefined => STEPS[step.toLowerCase()];

function weekday(match: Match): TimeValue | undefined {
  const { groups, before, after, today } = match;
  const step = stepOf(match);
  const isCued = step !== undefined || /\b(?:on|since|until|by|from)\s$/i.test(before);
  const isName = /\p{Lu}\S*\s$/u.test(before) || /^\s\p{Lu}/u.test(after);
  if ((isName && !isCued) || new RegExp(String.raw`^,?\s(?:\d|${MONTH_PATTERN})`).test(after))
    return undefined;
  const ahead = (WEEKDAYS.indexOf(groups.weekday!) - today.getUTCDay() + 7) % 7;
  const isAhead = step ? step > 0 : looksAhead(match);
  const days = ahead ? (isAhead ? ahead : ahead - 7) : 7 * (step ?? 0);
  return shifted(today, days, 'day');
}

/** A day or a month with no year. */
function yearless(match: Match): TimeValue | undefined {
  const { groups, after, today } = match;
  if (OTHER_YEAR.test(after) || /^\s\d/.test(after)) return undefined;
  const [month, day] = [monthNumber(groups.month!) - 1, Number(groups.day ?? 1)];
  const year = today.getUTCFullYear();
  const ahead = groups.day
    ? (Date.UTC(year, month, day) - today.getTime()) / DAY_MS
    : 30 * (month - today.getUTCMonth());
  const step = stepOf(match);
  let years = STEPS[groups.yearStep ?? ''];
  if (step !== undefined) years ??= step * ahead > 0 ? 0 : step;
  else if (looksAhead(match)) years ??= ahead < 0 ? 1 : 0;
  else if ((ahead + 365) % 365 > DOUBTFUL_DAYS || ahead === 0) years ??= ahead > 0 ? -1 : 0;
  if (years === undefined) return undefined;
  const date = new Date(Date.UTC(year + years, month, day));
  return date.getUTCMonth() === month
    ? valueOf(date, groups.day ? PRECISION.day : PRECISION.month)
    : undefined;
}

/** Alone, "today" as often means "nowadays". */
function onTheDay({ before, after, today }: Match): TimeValue | undefined {
  const isEvent = /\b(?:said|became|\w+ed)\b/.test(`${before}${after.split(' ', 2).join(' ')}`);
  return isEvent && !/\b(?:is|are|still|until|remains?)\b|,\s$/.test(before)
    ? shifted(today, 0, 'day')
    : undefined;
}

/** In order of precedence. */
const SPELLINGS: [pattern: string, read: (match: Match) => TimeValue | undefined][] = [
  [String.raw`(?<day>${DAY})(?:st|nd|rd|th)?\s(?:of\s)?(?<month>${MONTH_PATTERN})${OF_YEAR}`, yearless],
  [
    String.raw`(?<month>${MONTH_PATTERN})\s(?<day>${DAY})(?:st|nd|rd|th)?${OF_YEAR}`,
    (m) => (countsSomething(m.after, 0) && /\bin\s$/i.test(m.before) ? undefined : yearless(m)),
  ],
  [
    String.raw`(?:(?<step>${STEP})\s|(?<=\b(?:[Ii]n|[Ss]ince|[Uu]ntil|early|late|mid)[\s-]))(?<month>${MONTH_PATTERN})${OF_YEAR}`,
    yearless,
  ],
  [String.raw`(?:(?<step>${STEP})\s)?(?<weekday>${WEEKDAYS.join('|')})`, weekday],
  [
    String.raw`(?<step>${STEP})\s(?<unit>year|month|week)(?!\sof\b)`,
    (m) => shifted(m.today, stepOf(m)!, m.groups.unit),
  ],
  [
    String.raw`(?<!-)(?<count>[1-9]\d?|[Aa]|${COUNTS.map((word) => `[${word[0]}${word[0]!.toUpperCase()}]${word.slice(1)}`).join('|')})\s(?<unit>year|month|week|day)s?\sago`,
    ({ today, groups: { count = '', unit } }) =>
      shifted(today, -(Number(count) || COUNTS.indexOf(count.toLowerCase()) + 1 || 1), unit),
  ],
  ['(?:yesterday|^Yesterday)', ({ today }) => shifted(today, -1, 'day')],
  ['(?:tomorrow|^Tomorrow)', ({ today }) => shifted(today, 1, 'day')],
  ['today', onTheDay],
];

const PATTERNS = SPELLINGS.map(([pattern, read]) => ({
  regex: new RegExp(String.raw`(?<![\p{L}\p{N}]|\d[.,:])${pattern}(?![\p{L}\p{N}]|[.,:]\d)`, 'gu'),
  read,
}));

/**
 * Reads a document's paragraphs in turn, and gives for each sentence the dates that count from the day on which it was
 * written, `YYYY-MM-DD`. "March 4" is left unread after a date in another year, since it may go on from there. In news,
 * which "on Monday" or "last year" gives away, it does so only within its paragraph.
 */
export function relativeDateReader(writtenOn: string): (sentences: readonly string[]) => DatedSpan[][] {
  const today = new Date(writtenOn);
  let lastStated: DatedSpan | undefined;
  let isNews = false;
  const datesIn = (text: string): DatedSpan[] => {
    const stated = findTimes(text);
    const taken: { start: number; end: number }[] = [...stated];
    const found: DatedSpan[] = [];
    for (const { regex, read } of PATTERNS)
      for (const { 0: written, index: start, groups = {} } of text.matchAll(regex)) {
        const span = { start, end: start + written.length };
        const [before, after] = [
          text.slice(Math.max(0, start - CONTEXT), start),
          text.slice(span.end, span.end + CONTEXT),
        ];
        const isTaken = taken.some((other) => overlaps(other, span));
        if (isTaken || (!groups.day && DETERMINER.test(before))) continue;
        const value = read({ groups, before, after, today });
        taken.push(span);
        if (!value) continue;
        const lender =
          stated.find((time) => /^\s(?:to|and|until|through)\s$/.test(text.slice(span.end, time.start))) ??
          stated.findLast((time) => time.start < start) ??
          lastStated;
        const mayBorrow = groups.month && !groups.step && !groups.yearStep;
        isNews ||= !mayBorrow;
        if (!mayBorrow || !lender || timeParts(lender.value).year === timeParts(value).year)
          found.push({ ...span, value });
      }
    lastStated = stated.at(-1) ?? lastStated;
    return found.sort((a, b) => a.start - b.start);
  };
  return (sentences) => {
    if (isNews) lastStated = undefined;
    return sentences.map(datesIn);
  };
}
