import type { Topic } from '../../schemas/topics.js';
import type { Log, LogRecord } from '../core/ports/log.js';

/** A record of an ordered topic, unless it has expired. */
export async function recordAt(log: Log, topic: Topic, offset: number): Promise<LogRecord | undefined> {
  for await (const record of log.read(topic, offset)) return record.offset === offset ? record : undefined;
  return undefined;
}
