import { Observable, retry, throwError, timer } from 'rxjs';
import { OutageError } from '../../src/core/ports/errors.js';
import type { StreamEvent } from '../events.js';

const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [500, 30_000];

/**
 * Subscribes to `work` again after each `OutageError`, for as long as it takes. The wait doubles until `work` emits
 * again, and each wait is reported as an event. Every other error passes through.
 */
export function waitOutOutages<T>(work: Observable<T>): Observable<T | StreamEvent> {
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
