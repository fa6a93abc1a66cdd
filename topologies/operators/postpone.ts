import { catchError, type MonoTypeOperatorFunction } from 'rxjs';
import { TOPICS } from '../../schemas/topics.js';
import { RequestFault } from '../../src/core/ports/errors.js';
import type { Log, LogRecord } from '../../src/core/ports/log.js';
import { keepingArrival } from '../../src/log/arrival.js';
import { notice, type StreamEvent } from '../events.js';

const MAX_FAULTS = 3;
/** How long a postponed page waits if it has no topic to be requeued on. */
export const POSTPONE_MS = 5 * 60_000;

export const postponed = (page: string, fault: string): StreamEvent =>
  notice(`Page ${page} is postponed, and will be tried again: ${fault}`);

/** Appends the record again, if others wait behind it and their order does not matter. Tells whether it did. */
export async function requeue(log: Log, group: string, record: LogRecord): Promise<boolean> {
  const { topic } = record;
  if (TOPICS[topic].ordered || (await log.progress(topic, group)).lag <= 1) return false;
  await log.append(topic, [keepingArrival(record)]);
  return true;
}

/**
 * Calls `postpone` once a server has failed three times on one page's step, and ends the step with the notice that it
 * gives. With none, the fault stays an outage. It is never a dead letter, since a server that is going down fails alike.
 */
export function postponeOnFaults(
  postpone: (fault: string) => StreamEvent | false | Promise<StreamEvent | false>,
): MonoTypeOperatorFunction<StreamEvent> {
  let faults = 0;
  return catchError(async (error: unknown) => {
    const told = error instanceof RequestFault && ++faults >= MAX_FAULTS && (await postpone(error.message));
    if (!told) throw error;
    return told;
  });
}
