import {
  catchError,
  concatMap,
  defer,
  from,
  map,
  tap,
  throwError,
  type MonoTypeOperatorFunction,
  type Observable,
} from 'rxjs';
import type { Position } from '../../schemas/dead-letter.js';
import { sendDeadLetter } from '../../src/log/dead-letters.js';
import { BadMessageError, OutageError, RequestFault, UsageError } from '../../src/core/ports/errors.js';
import type { Log } from '../../src/core/ports/log.js';
import type { StreamEvent } from '../events.js';
import { waitOutOutages } from './wait-out-outages.js';

export const MAX_CRASHES = 3;
/** When this many messages in a row can't be processed, the fault is the machine's and not theirs. */
const MAX_IN_A_ROW = 3;

/** An outage or a wrong setting is no fault of a message. */
const isBlameless = (error: unknown): boolean => error instanceof OutageError || error instanceof UsageError;

/** If a batch fails, one of its items may be at fault, so each is then tried alone. */
export function orOneByOne<Item, T>(
  items: readonly Item[],
  alone: (item: Item) => Observable<T>,
): MonoTypeOperatorFunction<T> {
  return catchError((error: unknown) =>
    isBlameless(error) && !(error instanceof RequestFault)
      ? throwError(() => error)
      : from(items).pipe(concatMap(alone)),
  );
}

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

export type SetAside = <T>(giveUp: (reason: string) => Observable<T>) => MonoTypeOperatorFunction<T>;

/**
 * Makes the operator for one stream's messages. It hands work that can't succeed over to `giveUp`: at once for a
 * `BadMessageError`, and at the third crash for an unforeseen error. A blameless error passes through, and so does
 * the failure of the third message in a row.
 */
export function settingAside(): SetAside {
  let inARow = 0;
  return <T>(giveUp: (reason: string) => Observable<T>) => {
    const attempt = (work: Observable<T>, number: number): Observable<T> =>
      work.pipe(
        tap({ complete: () => (inARow = 0) }),
        catchError((error: Error) => {
          if (isBlameless(error)) return throwError(() => error);
          if (error instanceof BadMessageError) return giveUp(error.message);
          if (number < MAX_CRASHES) return attempt(work, number + 1);
          if (++inARow < MAX_IN_A_ROW) return giveUp(`it failed ${number} times: ${error.message}`);
          return throwError(
            () => new Error(`${inARow} pages in a row failed: ${error.message}`, { cause: error }),
          );
        }),
      );
    return (work: Observable<T>) => attempt(work, 1);
  };
}
