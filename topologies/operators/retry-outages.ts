import { Observable, retry, throwError, timer } from 'rxjs';
import { OutageError } from '../../src/core/ports/errors.js';
import type { StreamEvent } from '../events.js';

const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [500, 30_000];

/**
 * Subscribes to `work` again after each `OutageError`, without end, and emits each wait as an event. The wait doubles
 * until `work` emits again. Every other error passes through. Topologies get this from `sequence`.
 */
export function retryOutages<T>(work: Observable<T>): Observable<T | StreamEvent> {
  return new Observable((subscriber) => {
    const delay = (error: unknown, outages: number): Observable<unknown> => {
      if (!(error instanceof OutageError)) return throwError(() => error);
      const waitMs = Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** (outages - 1));
      subscriber.next({ type: 'outage', message: error.message, waitMs });
      return timer(waitMs);
    };
    return work.pipe(retry({ delay, resetOnSuccess: true })).subscribe(subscriber);
  });
}
