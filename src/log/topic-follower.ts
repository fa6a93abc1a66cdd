import PQueue from 'p-queue';
import type { z } from 'zod';
import type { Topic } from '../../schemas/topics.js';
import { UsageError } from '../core/ports/errors.js';
import type { Log, LogRecord } from '../core/ports/log.js';

/** A JSON record of one of the topics that only factstream writes. */
export function parseMessage<T>(schema: z.ZodType<T>, { topic, offset, value }: LogRecord): T {
  try {
    return schema.parse(JSON.parse(value.toString()));
  } catch {
    throw new UsageError(
      `Record ${offset} of the ${topic} topic is from a newer factstream, or from another program`,
    );
  }
}

/** Hands each record of an ordered topic to `take`, once. */
export class TopicFollower {
  readonly #queue = new PQueue({ concurrency: 1 });

  constructor(
    private readonly log: Log,
    private readonly topic: Topic,
    private readonly take: (record: LogRecord) => unknown,
    private next = 0,
  ) {}

  catchUp(): Promise<void> {
    return this.#queue.add(async () => {
      for await (const record of this.log.read(this.topic, this.next)) {
        await this.take(record);
        this.next = record.offset + 1;
      }
    });
  }
}
