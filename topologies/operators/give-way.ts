import { asyncScheduler, concatMap, defer, EMPTY, ignoreElements, timer, type Observable } from 'rxjs';
import { BUILDERS, type Log } from '../../src/core/ports/log.js';

/** The share of a worker's time that stored pages take while revisions are waiting. */
const BUSY_SHARE = 0.1;

/** Follows work on stored pages that began at `started`, and waits if new revisions need the time. */
export function giveWay(log: Log, started: number): Observable<never> {
  return defer(() => log.progress('revisions', BUILDERS)).pipe(
    concatMap(({ lag }) => (lag ? timer((asyncScheduler.now() - started) * (1 / BUSY_SHARE - 1)) : EMPTY)),
    ignoreElements(),
  );
}
