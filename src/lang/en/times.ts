import type { TimeValue } from '../../../schemas/value.js';
import { PRECISION, timeValue } from '../../core/time.js';
import { MONTH_PATTERN, monthNumber } from './months.js';
import type { Span } from '../../core/span.js';
import { countsSomething, isYear } from './years.js';

type TimeMention = Span & { value: TimeValue };

/** A match: its named groups, and the span from the start of one group (or its own) to the end of another. */
interface Match {
  text: string;
  groups: Record<string, string | undefined>;
  span: (from?: string, to?: string) => Span;
}

const ORDINALS = (
  'first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth ' +
  'fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first'
).split(' ');

const DAY = String.raw`(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th|ST|ND|RD|TH)?`;
const BCE = String.raw`(?:BCE?|B\.\s?C\.(?:E\.)?)`;
const CE = String.raw`(?:AD|CE|A\.\s?D\.|C\.E\.)`;
const ERA = String.raw`(?:\s?(?<bce>${BCE})|(?:\s|(?<=\d\d))(?<ce>${CE}))`;
const YEAR = String.raw`(?:(?<ad>${CE})\s)?(?<year>\d{1,4})${ERA}?`;
const DASH = String.raw`\s?[-‐‑–—−]\s?`;
/** The same day in the other calendar, between a day and its year: "9 April [O.S. 28 March] 1880". */
const OLD_STYLE = String.raw`(?:\s[[(]O\.\s?S\.\s[^[\]()]{1,20}[\])])?`;
const UNTIL = String.raw`(?:${DASH}|\s(?:to|and|until|through)\s)`;

/** The Gregorian calendar began on 15 October 1582. */
function at(span: Span, precision: number, year: number, month = 0, day = 0): TimeMention[] {
  // Where the Julian calendar lasted, 1700 to 1900 were leap years too.
  const monthLength =
    [31, year > 0 && year % 4 ? 28 : 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1] ?? 0;
  if (year === 0 || (precision === PRECISION.day && (day < 1 || day > monthLength))) return [];
  const julian = year < 1582 || (year === 1582 && month > 0 && month * 100 + (day || 31) < 1015);
  return [{ ...span, value: timeValue({ year, month, day }, precision, julian) }];
}

const hasEra = ({ groups }: Match): boolean => Boolean(groups.bce ?? groups.ce ?? groups.ad);
const signed = ({ groups }: Match, digits = groups.year ?? ''): number =>
  Number(digits.replaceAll(',', '')) * (groups.bce ? -1 : 1);

const LIST_GOES_ON = new RegExp(
  String.raw`^(?:\s${MONTH_PATTERN}|(?:,|\sand|\sor)\s\d\d?\b(?!\s${MONTH_PATTERN}))`,
);

/** "24 January 41" has a year, but "16 May, 19 May", "May 5, 7 and 8" and "on 3 May 12 ships sailed" have none. */
function isEarlyYear({ text, groups: { year = '', day }, span }: Match): boolean {
  const { end } = span();
  if (countsSomething(text, end) || LIST_GOES_ON.test(text.slice(end, end + 24))) return false;
  return (
    year.length === 3 || (day !== undefined && (Number(year) > 31 || text[end - year.length - 2] !== ','))
  );
}

/** A day or a month by name. The first end of "3–5 May 1990" or "May to June 1990" borrows from the second. */
function named(match: Match): TimeMention[] {
  const { groups } = match;
  const { year: digits = '', day, firstDay, firstMonth, month = firstMonth ?? '' } = groups;
  if (digits.length < 4 && !hasEra(match) && !isEarlyYear(match)) return [];
  const year = signed(match);
  const precision = day ? PRECISION.day : PRECISION.month;
  const [lastMonth, startMonth] = [monthNumber(month), monthNumber(firstMonth ?? month)];
  const last = at(match.span('last'), precision, year, lastMonth, parseInt(day ?? '0'));
  if (!groups.first || last.length === 0) return last;
  // "On 20 December and 3 January 1990" starts in the year before.
  const firstYear = startMonth > lastMonth ? year - 1 : year;
  if (startMonth === lastMonth && parseInt(firstDay ?? '0') >= parseInt(day ?? '0')) return last;
  return [
    ...at(match.span('first', 'first'), precision, firstYear, startMonth, parseInt(firstDay ?? '0')),
    ...last,
  ];
}

/** 03/04/2001 may be March or April, so only its year is read. */
function numeric(match: Match): TimeMention[] {
  const [a, b, year] = [Number(match.groups.a), Number(match.groups.b), signed(match)];
  if (a <= 12 && b <= 12 && a !== b) return at(match.span(), PRECISION.year, year);
  return at(match.span(), PRECISION.day, year, Math.min(a, b), Math.max(a, b));
}

function century(match: Match): TimeMention[] {
  const { number = '', unit = '' } = match.groups;
  const count = parseInt(number) || ORDINALS.indexOf(number.toLowerCase()) + 1;
  const [precision, years] = /^c/i.test(unit) ? [PRECISION.century, 100] : [PRECISION.millennium, 1000];
  return at(match.span(), precision, signed(match, String(count * years)));
}

function eraYears(match: Match): TimeMention[] {
  if (!hasEra(match)) return [];
  const [first, last] = [signed(match, match.groups.first ?? '0'), signed(match)];
  const start = first < last ? at(match.span('first', 'first'), PRECISION.year, first) : [];
  return [...start, ...at(match.span('last'), PRECISION.year, last)];
}

/** Fills in the digits that the end of a range leaves out: "1993–97" ends in 1997, and "1998–02" in 2002. */
function rangeEnd(first: string, last: string): number {
  if (last.length >= first.length) return Number(last);
  const end = Number(first.slice(0, -last.length) + last);
  const turnsCentury = last.length === 2 && end < Number(first) && end + 100 - Number(first) < 10;
  return turnsCentury ? end + 100 : end;
}

/** "1993–97" and "1999/2000" have two ends; "2001-09" could also be a month, and "2001-01" can only be one. */
function yearRange(match: Match): TimeMention[] {
  const { first = '', last = '', dash } = match.groups;
  const start = Number(first);
  const end = rangeEnd(first, last);
  const span = match.span();
  const isLifespan = match.text[span.start - 1] === '(' && match.text[span.end] === ')' && end - start < 110;
  if (!isYear(match.text, span, start) && !(isLifespan && start < 1000 && last.length > 2)) return [];
  if (end >= start && end < 2200) {
    return [
      ...at(match.span('first', 'first'), PRECISION.year, start),
      ...at(match.span('last'), PRECISION.year, end),
    ];
  }
  const isMonth = dash === '-' && last.length === 2 && Number(last) >= 1 && Number(last) <= 12;
  return isMonth ? at(span, PRECISION.month, start, Number(last)) : [];
}

type Reader = (match: Match) => TimeMention[];

/** In order of precedence: text that one spelling has read is closed to the later ones. */
const SPELLINGS: [pattern: string, read: Reader][] = [
  [
    String.raw`(?<year>\d{4})(?<s>[-/])(?<month>\d\d)\k<s>(?<day>\d\d)(?:T[\d:.]{5,18}Z?)?`,
    (m) => at(m.span(), PRECISION.day, signed(m), Number(m.groups.month), Number(m.groups.day)),
  ],
  [String.raw`(?<a>\d\d?)(?<s>[-/.])(?<b>\d\d?)\k<s>(?<year>[12]\d{3})`, numeric],
  [
    String.raw`(?:(?<first>(?<firstDay>${DAY})(?:\s(?<firstMonth>${MONTH_PATTERN}))?)${UNTIL})?` +
      String.raw`(?<last>(?<day>${DAY})(?:\sof\s|\.?\s|-)(?<month>${MONTH_PATTERN})${OLD_STYLE}(?:,?\s|-(?=\d{4}))${YEAR})`,
    named,
  ],
  [
    String.raw`(?<first>(?<firstMonth>${MONTH_PATTERN})\s(?<firstDay>${DAY}))${UNTIL}` +
      String.raw`(?<last>(?:(?<month>${MONTH_PATTERN})\s)?(?<day>${DAY}),?\s${YEAR})`,
    named,
  ],
  [
    String.raw`(?<month>${MONTH_PATTERN})\s(?:the\s)?(?<day>${DAY})${OLD_STYLE}(?:\s?,\s?|\s(?:of\s)?)${YEAR}`,
    named,
  ],
  [
    String.raw`(?:(?<first>(?<firstMonth>${MONTH_PATTERN}))${UNTIL})?` +
      String.raw`(?<last>(?<month>${MONTH_PATTERN})(?:,|\sof)?\s${YEAR})`,
    named,
  ],
  [
    String.raw`(?<number>\d\d?(?:st|nd|rd|th)|${ORDINALS.map((word) => `[${word[0]}${word[0]?.toUpperCase()}]${word.slice(1)}`).join('|')})` +
      String.raw`[\s-](?<unit>[Cc]entury|[Mm]illennium)${ERA}?`,
    century,
  ],
  [
    String.raw`(?<year>(?:1\d|20|[1-9])\d0)(?:s|['’]s(?!\s[\p{Lu}\x22“]))${ERA}?`,
    (m) => (signed(m) >= 1000 || hasEra(m) ? at(m.span(), PRECISION.decade, signed(m)) : []),
  ],
  [
    String.raw`(?:(?<!${CE}\s)(?<first>\d{1,4})${UNTIL})?(?<last>(?<year>\d{1,3},\d{3}|\d{1,6})${ERA})`,
    eraYears,
  ],
  [
    String.raw`(?<first>(?<ad>${CE})\s?(?<start>\d{1,4}))(?:${DASH}(?<last>\d{1,4}))?`,
    (m) => {
      const [start, end] = [Number(m.groups.start), Number(m.groups.last)];
      const last = end > start ? at(m.span('last'), PRECISION.year, end) : [];
      return [...at(m.span('first', 'first'), PRECISION.year, start), ...last];
    },
  ],
  [String.raw`(?<first>\d{3,4})(?<dash>${DASH}|/)(?<last>\d{2,4})(?!\s${MONTH_PATTERN})`, yearRange],
  [
    String.raw`(?<year>[1-9]\d{2,3})`,
    (m) => (isYear(m.text, m.span(), signed(m)) ? at(m.span(), PRECISION.year, signed(m)) : []),
  ],
];

const PATTERNS = SPELLINGS.map(([pattern, read]) => ({
  // A time lies neither within a word nor within a longer number.
  regex: new RegExp(String.raw`(?<![\p{L}\p{N}&_]|\d[.,:])${pattern}(?![\p{L}\p{N}&]|[.,:]\d)`, 'gud'),
  read,
}));

/**
 * The days, months, years, decades and centuries in English text, in order and without overlap.
 * Dates before the Gregorian reform are Julian, as in Wikidata.
 */
export function findTimes(text: string): TimeMention[] {
  if (!/\d|century|millennium/i.test(text)) return [];
  const taken = new Uint8Array(text.length);
  const found: TimeMention[] = [];
  for (const { regex, read } of PATTERNS) {
    for (const { 0: written, index, groups = {}, indices } of text.matchAll(regex)) {
      const span = (from = '', to = ''): Span => ({
        start: indices?.groups?.[from]?.[0] ?? index,
        end: indices?.groups?.[to]?.[1] ?? index + written.length,
      });
      if (taken.subarray(index, index + written.length).includes(1)) continue;
      for (const mention of read({ text, groups, span })) {
        taken.fill(1, mention.start, mention.end);
        found.push(mention);
      }
    }
  }
  return found.sort((a, b) => a.start - b.start);
}
