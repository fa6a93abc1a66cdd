import { catchError, type OperatorFunction } from 'rxjs';
import { TOPICS } from '../../schemas/topics.js';
import { RequestFault } from '../../src/ports/errors.js';
import type { Log, LogRecord } from '../../src/ports/log.js';
import type { StreamEvent } from '../events.js';

const MAX_FAULTS = 3;

/**
 * Sends a record that a server keeps failing on to the back of its topic, while others wait behind it. It is never
 * set aside, since a server that is going down fails in the same way. One operator counts one record's faults.
 */
export function puttingOff(
  log: Log,
  group: string,
  { topic, key, value }: LogRecord,
): OperatorFunction<StreamEvent, StreamEvent> {
  let faults = 0;
  return catchError(async (error: unknown): Promise<StreamEvent> => {
    if (!(error instanceof RequestFault) || TOPICS[topic].ordered || ++faults < MAX_FAULTS) throw error;
    if ((await log.progress(topic, group)).lag <= 1) throw error;
    await log.append(topic, [{ key, value }]);
    return { type: 'notice', message: `Page ${key} is put off, and will be tried again: ${error.message}` };
  });
}
