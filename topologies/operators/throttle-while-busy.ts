import { asyncScheduler, concat, concatMap, defer, EMPTY, type MonoTypeOperatorFunction } from 'rxjs';
import { BUILDERS, type Log } from '../../src/core/ports/log.js';
import { pause } from './sequence.js';

/** The share of a worker's time that stored pages take while revisions are waiting. */
const BUSY_SHARE = 0.1;

/** Delays the end of work on stored pages, if new revisions need the time. */
export function throttleWhileBusy<T>(log: Log): MonoTypeOperatorFunction<T> {
  return (work) =>
    defer(() => {
      const started = asyncScheduler.now();
      const restMs = (): number => (asyncScheduler.now() - started) * (1 / BUSY_SHARE - 1);
      const progress = defer(() => log.progress('revisions', BUILDERS));
      return concat(work, progress.pipe(concatMap(({ lag }) => (lag ? pause(restMs()) : EMPTY))));
    });
}
