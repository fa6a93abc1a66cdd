import { catchError, type OperatorFunction } from 'rxjs';
import { TOPICS } from '../../schemas/topics.js';
import { keepingArrival } from '../../src/log/arrival.js';
import { RequestFault } from '../../src/core/ports/errors.js';
import type { Log, LogRecord } from '../../src/core/ports/log.js';
import type { StreamEvent } from '../events.js';

const MAX_FAULTS = 3;
/** How long a page waits that has no topic to go to the back of. */
export const PUT_OFF_MS = 5 * 60_000;

/** Appends the record again, if others wait behind it and their order does not matter. Tells whether it did. */
export async function sendToBack(log: Log, group: string, record: LogRecord): Promise<boolean> {
  const { topic } = record;
  if (TOPICS[topic].ordered || (await log.progress(topic, group)).lag <= 1) return false;
  await log.append(topic, [keepingArrival(record)]);
  return true;
}

/**
 * Puts off a page that a server keeps failing on, if `putOff` can. It is never set aside, since a server that is going
 * down fails in the same way. One operator counts one page's faults.
 */
export function puttingOff(
  page: string,
  putOff: (fault: RequestFault) => boolean | Promise<boolean>,
): OperatorFunction<StreamEvent, StreamEvent> {
  let faults = 0;
  return catchError(async (error: unknown): Promise<StreamEvent> => {
    if (!(error instanceof RequestFault) || ++faults < MAX_FAULTS || !(await putOff(error))) throw error;
    return { type: 'notice', message: `Page ${page} is put off, and will be tried again: ${error.message}` };
  });
}
