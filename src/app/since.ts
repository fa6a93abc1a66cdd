import { BadMessageError, UsageError } from '../core/ports/errors.js';
import { normalizeTimestamp } from '../parse/timestamp.js';

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const AGO = /^(\d{1,4}(?:\.\d+)?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?|w|weeks?)(?: ago)?$/i;

/** What `--since` names, as an ISO time: a date, a moment, or a while ago such as `90m` or `2 days`. */
export function sinceTime(text: string, now = Date.now()): string {
  const [, amount, unit = ''] = AGO.exec(text.trim()) ?? [];
  if (amount)
    return new Date(
      now - 1000 * Number(amount) * (UNIT_SECONDS[unit.charAt(0).toLowerCase()] ?? 0),
    ).toISOString();
  try {
    return normalizeTimestamp(text);
  } catch (error) {
    throw error instanceof BadMessageError
      ? new UsageError(`--since: ${error.message}, or as a while ago such as 2h`)
      : error;
  }
}
