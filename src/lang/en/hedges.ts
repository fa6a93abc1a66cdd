import type { Qualifier, TimeValue } from '../../../schemas/value.js';
import type { Hedged } from '../../core/document.js';
import type { Span } from '../../core/span.js';
import { MONTH_PATTERN } from './months.js';

const [EARLIEST_DATE, LATEST_DATE] = ['P1319', 'P1326'];
const circumstance = (id: string, label: string): Qualifier => ({
  property: 'P1480',
  value: { type: 'entity', id, label },
});
const [CIRCA, POSSIBLY] = [circumstance('Q5727902', 'circa'), circumstance('Q30230067', 'possibly')];
const [GREATER, LESS] = [circumstance('Q54418095', 'greater than'), circumstance('Q52834024', 'less than')];

const ABOUT = String.raw`(?:about|around|approximately|roughly|circa|ca?\.?)\s?`;
const LONGEST_HEDGE = 40;

/** Words that stand just before a date or a number, and those that stand just after. */
type Wording = [before: RegExp, after?: RegExp];

function wording(before: string, after?: string): Wording {
  const opening = new RegExp(String.raw`(?<!\p{L})(?:${before})\s?(?:${ABOUT})?(?:the (?:year )?)?$`, 'iu');
  return after ? [opening, new RegExp(String.raw`^,?\s(?:${after})(?!\p{L})`, 'iu')] : [opening];
}

const WORDINGS = {
  earliest: wording(
    String.raw`(?<!not )after(?: or in)?|aft\.|post-|no (?:earlier|sooner) than|not before`,
    'or later|or after',
  ),
  latest: wording(
    String.raw`before(?: or in)?|bef\.|pre-|prior to|no later than|not after|by`,
    'or earlier|or before',
  ),
  rangeStart: wording('between'),
  rangeEnd: wording(String.raw`between [^,;()]{1,24} and`),
  greater: wording('(?<!no )more than|over|at least', 'or more'),
  less: wording('(?:fewer|less|no more) than|under|at most|up to', 'or fewer|or less'),
  about: wording(`${ABOUT}|nearly|almost`),
  // One of two dates, or one with a query.
  doubted: [
    /\d(?:st|nd|rd|th)?,? or (?:[io]n )?$/,
    new RegExp(String.raw`^,? or (?:[io]n )?(?:\d|(?:${MONTH_PATTERN}) \d)|^ ?\(\?\)|^\?(?= ?[–—;,)-])`, 'u'),
  ] as Wording,
};

function worded(sentence: string, { start, end }: Span): (name: keyof typeof WORDINGS) => boolean {
  const [before, after] = [
    sentence.slice(Math.max(0, start - LONGEST_HEDGE), start),
    sentence.slice(end, end + LONGEST_HEDGE),
  ];
  return (name) => WORDINGS[name][0].test(before) || !!WORDINGS[name][1]?.test(after);
}

export function timeHedge(sentence: string, { value, ...span }: Span & { value: TimeValue }): Hedged {
  const is = worded(sentence, span);
  if (is('earliest')) return { hedge: { property: EARLIEST_DATE, value } };
  if (is('latest')) return { hedge: { property: LATEST_DATE, value } };
  if (is('rangeStart')) return { hedge: { property: EARLIEST_DATE, value }, isOfRange: true };
  if (is('rangeEnd')) return { hedge: { property: LATEST_DATE, value }, isOfRange: true };
  if (is('about')) return { hedge: CIRCA };
  return is('doubted') ? { hedge: POSSIBLY } : {};
}

export function quantityHedge(sentence: string, span: Span): Hedged {
  const is = worded(sentence, span);
  if (is('greater') || is('rangeStart')) return { hedge: GREATER };
  if (is('less') || is('rangeEnd')) return { hedge: LESS };
  return is('about') ? { hedge: CIRCA } : {};
}
