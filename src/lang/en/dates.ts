import type { Qualifier, TimeValue } from '../../../schemas/value.js';
import { PRECISION, timeValue } from '../../core/time.js';
import { byText } from '../../core/memo.js';
import { overlaps, type Span } from '../../core/span.js';
import { findTimes } from './times.js';

const [EARLIEST_DATE, LATEST_DATE] = ['P1319', 'P1326'];
const CIRCA: Qualifier = { property: 'P1480', value: { type: 'entity', id: 'Q5727902', label: 'circa' } };

const HEDGE =
  /(?<!\p{L})(?:(?<latest>before|bef\.|prior to|no later than|not after|by)|(?<earliest>after|aft\.|no earlier than|not before)|about|around|approximately|circa|ca?\.?)\s?(?:the (?:year )?)?$/iu;
const LONGEST_HEDGE = 32;

/** A sentence is asked about once for each of its dates, and may have hundreds. */
export const timesIn = byText(findTimes);

function hedgeOf(before: string, value: TimeValue): Qualifier | undefined {
  const groups = HEDGE.exec(before)?.groups;
  if (!groups) return undefined;
  if (groups.latest) return { property: LATEST_DATE, value };
  return groups.earliest ? { property: EARLIEST_DATE, value } : CIRCA;
}

/** Digits alone may be a count, but not once the encoder has taken them for a time. */
function bareYear(sentence: string, { start, end }: Span): (Span & { value: TimeValue }) | undefined {
  const digits = sentence.slice(start, end);
  if (!/^[1-9]\d{2,3}$/.test(digits)) return undefined;
  const year = Number(digits);
  return { start, end, value: timeValue({ year, month: 0, day: 0 }, PRECISION.year, year < 1582) };
}

export function timeAt(sentence: string, span: Span): { value: TimeValue; hedge?: Qualifier } | undefined {
  const time = timesIn(sentence).find((found) => overlaps(found, span)) ?? bareYear(sentence, span);
  const before = sentence.slice(Math.max(0, (time?.start ?? 0) - LONGEST_HEDGE), time?.start);
  return time && { value: time.value, hedge: hedgeOf(before, time.value) };
}
