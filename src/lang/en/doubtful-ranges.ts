import type { Span } from '../../core/span.js';

/** What starts or ends a person or a thing. */
export type LifeEvent = 'start' | 'end';

const START = String.raw`born|birth|b\.|bapti[sz]ed|christened|founded|established|formed|created`;
const END = String.raw`died|death|d\.|killed|murdered|executed|buried|dissolved|disbanded|abolished|closed`;
const EVENT = new RegExp(String.raw`(?<![\p{L}.])(?:(?<start>${START})|${END})(?!\p{L})`, 'giu');
/** The event has a date of its own, or another verb or clause has the range. */
const BREAK = /[\d;)]|\b(?:[a-z]+ed|was|were|ran|active|alive|life|who|which)\b/;
const DASH = '[-‐‑–—−]';

const BETWEEN = /\bbetween\s(?:(?:about|around|circa|ca?\.)\s?)?(?:the\s(?:years\s)?)?$/i;
const [AND, OR] = [/^\sand\s(?:(?:about|around|circa|ca?\.)\s?)?$/, /^(?:,?\sor\s(?:[io]n\s)?|\/)$/];
const UNTIL = new RegExp(String.raw`^(?:\s?${DASH}\s?|\sto\s)$`);
const [AFTER_DASH, BEFORE_DASH] = [
  new RegExp(String.raw`[\d?]\s?${DASH}\s?$`),
  new RegExp(String.raw`^\s?${DASH}`),
];
/** "Born 1520–1525" is a doubt, and "born 1520–1585" a life. */
const MOST_DOUBTFUL_YEARS = 15;

const eventOf = ({ groups }: RegExpExecArray): LifeEvent => (groups?.start ? 'start' : 'end');

function eventBefore(before: string): LifeEvent | undefined {
  const last = [...before.matchAll(EVENT)].at(-1);
  return last && !BREAK.test(before.slice(last.index + last[0].length)) ? eventOf(last) : undefined;
}

/** Where the range opens its sentence, and the first verb is the event's. */
function eventAfter(before: string, after: string): LifeEvent | undefined {
  const [first] = /^(?:some\s?time\s)?$/i.test(before) ? after.matchAll(EVENT) : [];
  return first && !BREAK.test(after.slice(0, first.index).replace(/\b(?:was|were)\s$/, ''))
    ? eventOf(first)
    : undefined;
}

function areNearYears(first: string, last: string): boolean {
  const end = Number(first.slice(0, -last.length) + last);
  return end - Number(first) <= MOST_DOUBTFUL_YEARS;
}

/** The one event that two dates both bound or stand for, as in "born between 1520 and 1525". */
export function eventInDoubt(sentence: string, first: Span, last: Span): LifeEvent | undefined {
  const [lead, joint, after] = [
    sentence.slice(0, first.start),
    sentence.slice(first.end, last.start),
    sentence.slice(last.end),
  ];
  const words = ({ start, end }: Span): string => sentence.slice(start, end);
  if (UNTIL.test(joint)) return areNearYears(words(first), words(last)) ? eventBefore(lead) : undefined;
  if (!OR.test(joint) && !(AND.test(joint) && BETWEEN.test(lead))) return undefined;
  const before = lead.replace(BETWEEN, '');
  if (AFTER_DASH.test(before)) return 'end';
  return eventBefore(before) ?? (BEFORE_DASH.test(after) ? 'start' : eventAfter(before, after));
}
