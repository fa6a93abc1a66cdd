import { sendDeadLetter } from '../../src/log/dead-letters.js';
import type { Log } from '../../src/core/ports/log.js';
import type { Logger } from '../../src/core/ports/logger.js';

/** Records that Kafka's retention dropped, and that a group has no commit for. */
export interface Expired {
  partition: number;
  /** The group's position. Kafka forgets it too, when a group has had no member for a week. */
  from?: number;
  /** The oldest offset that is kept. */
  to: number;
}

/** Revisions that were never built leave their pages out of date, so the loss stays on record until it is dropped. */
export async function reportExpiredRevisions(
  log: Log,
  logger: Logger,
  { partition, from, to }: Expired,
): Promise<void> {
  const advice = 'send their pages again, and raise retention.ms on the topic';
  if (from === undefined) {
    return logger.warn(
      `Kafka's retention has dropped the revisions before offset ${to} of partition ${partition}, and it does not ` +
        `know whether they were built. If they were not, ${advice}`,
    );
  }
  const reason = `Kafka's retention dropped ${to - from} revisions from here on before they were built: ${advice}`;
  logger.error(`Partition ${partition}, offset ${from}: ${reason}`);
  await sendDeadLetter(log, { topic: 'revisions', partition, offset: from }, reason, '');
}
