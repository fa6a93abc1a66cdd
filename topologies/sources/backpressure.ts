import { defer, EMPTY, ignoreElements, repeat, takeWhile, tap, type Observable } from 'rxjs';
import { BUILDERS, type Log } from '../../src/core/ports/log.js';
import { BATCH } from './batches.js';

const MOST_AHEAD = 4 * BATCH.records;
const POLL_MS = 100;

/** The step after each append: it waits while the builders are far behind, so that a file is not copied whole into the log. */
export function backpressure(log: Log): Observable<never> {
  let appended = 1;
  const caughtUp = defer(() => log.progress('revisions', BUILDERS)).pipe(
    repeat({ delay: POLL_MS }),
    takeWhile(({ lag }) => lag > MOST_AHEAD),
    ignoreElements(),
  );
  return defer(() => (appended % BATCH.records ? EMPTY : caughtUp)).pipe(tap({ complete: () => appended++ }));
}
