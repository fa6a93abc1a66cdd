import { catchError, defer, tap, throwError, type MonoTypeOperatorFunction, type Observable } from 'rxjs';
import type { Position } from '../../schemas/dead-letter.js';
import { BadMessageError, OutageError, RequestFault, UsageError } from '../../src/core/ports/errors.js';
import type { Log } from '../../src/core/ports/log.js';
import { sendDeadLetter } from '../../src/log/dead-letters.js';
import type { StreamEvent } from '../events.js';
import { sequence, type Plan } from './sequence.js';

export const MAX_ATTEMPTS = 3;
/** When this many messages in a row can't be processed, the fault is the machine's and not theirs. */
const MAX_IN_A_ROW = 3;

export type Reject = (reason: string) => Observable<StreamEvent>;

/** An outage or a wrong setting is no fault of a message. */
const isBlameless = (error: unknown): boolean => error instanceof OutageError || error instanceof UsageError;

/** Rejects a message to [dead-letters]. */
export function deadLetter(log: Log, position: Position, value = (): string => ''): Reject {
  const send = async (reason: string): Promise<StreamEvent> => ({
    type: 'dead-letter',
    letter: await sendDeadLetter(log, position, reason, value()),
  });
  return (reason) => sequence([defer(() => send(reason))]);
}

/** If a batch fails, one of its items may be at fault, so each is then tried alone. */
export function splitOnError<Item>(items: Item[], alone: Plan<Item>): MonoTypeOperatorFunction<StreamEvent> {
  return catchError((error: unknown) =>
    isBlameless(error) && !(error instanceof RequestFault)
      ? throwError(() => error)
      : sequence(items.flatMap((item) => alone(item))),
  );
}

/**
 * Makes the operator for one stream's messages. It rejects work that can't succeed: at once for a `BadMessageError`,
 * and at the third attempt for an unforeseen error. A blameless error passes through, and so does the failure of the
 * third message in a row.
 */
export function rejectionPolicy(): (reject: Reject) => MonoTypeOperatorFunction<StreamEvent> {
  let inARow = 0;
  return (reject) => (work) => {
    const attempt = (number: number): Observable<StreamEvent> =>
      work.pipe(
        tap({ complete: () => (inARow = 0) }),
        catchError((error: Error) => {
          if (isBlameless(error)) throw error;
          if (error instanceof BadMessageError) return reject(error.message);
          if (number < MAX_ATTEMPTS) return attempt(number + 1);
          if (++inARow < MAX_IN_A_ROW) return reject(`it failed ${number} times: ${error.message}`);
          throw new Error(`${inARow} pages in a row failed: ${error.message}`, { cause: error });
        }),
      );
    return attempt(1);
  };
}
