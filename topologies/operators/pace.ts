import { defer, EMPTY, ignoreElements, repeat, takeWhile, type Observable } from 'rxjs';
import { BUILDERS, type Log } from '../../src/core/ports/log.js';
import type { StreamEvent } from '../events.js';
import { BATCH } from './batches.js';
import { waitOutOutages } from './wait-out-outages.js';

const MOST_AHEAD = 4 * BATCH.records;
const POLL_MS = 100;

/** To run after each append: waits while the builders are far behind, so that a file is not copied whole into the log. */
export function pacedByBuilders(log: Log): Observable<StreamEvent> {
  let appended = 0;
  const caughtUp = defer(() => log.progress('revisions', BUILDERS)).pipe(
    repeat({ delay: POLL_MS }),
    takeWhile(({ lag }) => lag > MOST_AHEAD),
    ignoreElements(),
    waitOutOutages,
  );
  return defer(() => (++appended % BATCH.records ? EMPTY : caughtUp));
}
