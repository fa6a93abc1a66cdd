import type { TimeValue } from '../../../schemas/value.js';
import type { DatedSpan, Literal } from '../../core/language.js';
import { PRECISION, timeValue } from '../../core/time.js';
import { byText } from '../../core/memo.js';
import { overlaps, type Span } from '../../core/span.js';
import { timeHedge } from './hedges.js';
import { findTimes } from './times.js';

/** A sentence is asked about once for each of its dates, and may have hundreds. */
export const timesIn = byText(findTimes);

/** Digits alone may be a count, but not once the encoder has taken them for a time. */
function bareYear(sentence: string, { start, end }: Span): DatedSpan | undefined {
  const digits = sentence.slice(start, end);
  if (!/^[1-9]\d{2,3}$/.test(digits)) return undefined;
  const year = Number(digits);
  return { start, end, value: timeValue({ year, month: 0, day: 0 }, PRECISION.year, year < 1582) };
}

export function timeAt(
  sentence: string,
  span: Span,
  relative: DatedSpan[] = [],
): Literal<TimeValue> | undefined {
  const isThere = (found: Span): boolean => overlaps(found, span);
  const time = timesIn(sentence).find(isThere) ?? relative.find(isThere) ?? bareYear(sentence, span);
  return time && { value: time.value, ...timeHedge(sentence, time) };
}
