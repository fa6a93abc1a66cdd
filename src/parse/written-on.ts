import type { Revision } from '../../schemas/revision.js';
import { BadMessageError } from '../core/ports/errors.js';
import { calendarDay } from './timestamp.js';

/** A revision's `date` where its timestamp says nothing of when its text was written. */
export const UNKNOWN_DATE = 'unknown';

/** An article gathers years of edits, and a file's time changes with every copy. */
export function isDatedByTimestamp({ format, subject, factstream }: Revision): boolean {
  return format !== 'wikitext' && subject === undefined && !factstream?.snapshot;
}

/** Nothing if it is no whole date. */
export function dayIn(written: string | undefined): string | undefined {
  try {
    return written ? calendarDay(written) : undefined;
  } catch (error) {
    if (error instanceof BadMessageError) return undefined;
    throw error;
  }
}

/** The day from which a text's "on Monday" counts. `own` is the date that the text gives itself. */
export function writtenOn(revision: Revision, own: string | undefined): string | undefined {
  const { date = isDatedByTimestamp(revision) ? revision.timestamp : undefined } = revision;
  return dayIn(own) ?? dayIn(date);
}
