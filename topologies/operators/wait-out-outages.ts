import { catchError, concat, defer, ignoreElements, of, throwError, timer, type Observable } from 'rxjs';
import { OutageError } from '../../src/ports/errors.js';
import type { StreamEvent } from '../events.js';

const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [500, 30_000];

/**
 * Subscribes to `work` again after each `OutageError`, waiting twice as long each time, for as long as it takes.
 * Each wait is reported as an event. Every other error passes through.
 */
export function waitOutOutages<T>(work: Observable<T>): Observable<T | StreamEvent> {
  return defer(() => {
    let outages = 0;
    return work.pipe(
      catchError((error: unknown, again) => {
        if (!(error instanceof OutageError)) return throwError(() => error);
        const waitMs = Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** outages++);
        const event: StreamEvent = { type: 'outage', message: error.message, waitMs };
        return concat(of(event), timer(waitMs).pipe(ignoreElements()), again);
      }),
    );
  });
}
