import type { Topic } from '../../../schemas/topics.js';

/** The consumer groups. */
export const [BUILDERS, TRAINERS] = ['build', 'train'];

export interface Message {
  key: string;
  value: Buffer;
}

export interface LogRecord extends Message {
  topic: Topic;
  partition: number;
  /** Rises from 0 in each partition. */
  offset: number;
  /** By its producer's clock, in milliseconds. */
  appendedAt: number;
}

/** One member of a consumer group. Records are pulled, so a slow reader holds no backlog. */
export interface Subscription {
  /**
   * The next record, in order within its partition, or `undefined` if none comes within `waitMs`.
   * The member stays in its group for however long the caller takes between calls.
   *
   * Any number of records may be out uncommitted. With a `waitMs` of 0 it gives only a record that is at hand, and
   * never throws `OutageError`, which is how a caller fills a batch.
   */
  next(waitMs: number): Promise<LogRecord | undefined>;
  /**
   * Marks the record, and all before it in its partition, as done. Uncommitted records come again to the next
   * subscriber. If the partition has moved to another member, this does nothing, and that member repeats the work.
   * Calls that are made together share one request.
   */
  commit(record: LogRecord): Promise<void>;
  close(): Promise<void>;
}

interface LogRewriter {
  /** Puts what `replace` gives, if anything, in each record's place, at its offset. Resolves with how many changed. */
  overwrite(topic: Topic, replace: (record: LogRecord) => Message | undefined): Promise<number>;
  /** Rids the log's files of all that was overwritten or trimmed. */
  scrub(): Promise<void>;
}

/**
 * Durable topics with at-least-once delivery. Any call may throw `OutageError`, and may then be repeated.
 */
export interface Log {
  /**
   * Resolves once the messages are durable, with the offset of the first (which tells something only on an ordered
   * topic). Messages of one key keep their order. Throws `BadMessageError` past `MAX_MESSAGE_BYTES`.
   */
  append(topic: Topic, messages: Message[]): Promise<number>;
  /** A new group starts from the oldest record that is kept. */
  subscribe(topic: Topic, group: string): Promise<Subscription>;
  /** An ordered topic, from `offset` (or the oldest record kept) to its present end. Cheap if nothing is there. */
  read(topic: Topic, offset?: number): AsyncIterable<LogRecord>;
  /** Every record that a topic keeps, partition by partition, to its present end. No group's offset moves. */
  scan(topic: Topic): AsyncIterable<LogRecord>;
  /** Over all partitions: how many records the group has got past, and how many are still ahead of it. */
  progress(topic: Topic, group: string): Promise<{ consumed: number; lag: number }>;
  /** Puts the group back at the oldest record that is kept. False where the log refuses, as it has a member. */
  rewind(topic: Topic, group: string): Promise<boolean>;
  /** Frees the records of an ordered topic that come before `offset`. */
  trim(topic: Topic, offset: number): Promise<void>;
  /** Absent where a record can't be changed. */
  readonly rewriter?: LogRewriter;
  close(): Promise<void>;
}
