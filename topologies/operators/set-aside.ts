import { catchError, defer, map, throwError, type MonoTypeOperatorFunction, type Observable } from 'rxjs';
import type { Position } from '../../schemas/dead-letter.js';
import { sendDeadLetter } from '../../src/pipeline/dead-letters.js';
import { BadMessageError, OutageError, UsageError } from '../../src/ports/errors.js';
import type { Log } from '../../src/ports/log.js';
import type { StreamEvent } from '../events.js';
import { waitOutOutages } from './wait-out-outages.js';

export const MAX_CRASHES = 3;

export function deadLetter(
  log: Log,
  position: Position,
  reason: string,
  value: string,
): Observable<StreamEvent> {
  return defer(() => sendDeadLetter(log, position, reason, value)).pipe(
    map((letter): StreamEvent => ({ type: 'dead-letter', letter })),
    waitOutOutages,
  );
}

/**
 * Hands work that can't succeed over to `giveUp`: at once for a `BadMessageError`, and at the third crash for an
 * unforeseen error. An outage or a wrong setting is no fault of the message, and passes through.
 */
export function setAside<T>(giveUp: (reason: string) => Observable<T>): MonoTypeOperatorFunction<T> {
  const attempt = (work: Observable<T>, number: number): Observable<T> =>
    work.pipe(
      catchError((error: Error) => {
        if (error instanceof OutageError || error instanceof UsageError) return throwError(() => error);
        if (error instanceof BadMessageError) return giveUp(error.message);
        return number < MAX_CRASHES
          ? attempt(work, number + 1)
          : giveUp(`it failed ${number} times: ${error.message}`);
      }),
    );
  return (work) => attempt(work, 1);
}
