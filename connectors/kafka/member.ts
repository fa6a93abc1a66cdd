import type { Consumer, Kafka } from 'kafkajs';
import { hasType, REBALANCING } from './errors.js';
import type { FetchPosition } from './fetcher.js';

/** How long the partitions of a killed worker stay idle. Brokers accept 6 s or more by default. */
export const SESSION_TIMEOUT_MS = 10_000;
const HEARTBEAT_MS = 500;

/**
 * A place in a consumer group. Its kafkajs consumer is paused for good: with no records to handle, it does nothing
 * but heartbeat and rebalance, however slow the reader of its partitions is.
 */
export class Member {
  readonly #consumer: Consumer;
  #crash: Error | undefined;
  /** kafkajs drops a commit without a word while its consumer is stopping, so only its event confirms one. */
  #confirmedCommits = 0;

  constructor(
    kafka: Kafka,
    groupId: string,
    private readonly topic: string,
  ) {
    this.#consumer = kafka.consumer({
      groupId,
      allowAutoTopicCreation: false,
      sessionTimeout: SESSION_TIMEOUT_MS,
      rebalanceTimeout: 2 * SESSION_TIMEOUT_MS,
      heartbeatInterval: HEARTBEAT_MS,
      // How long a paused consumer sleeps between its chances to heartbeat or stop.
      maxWaitTimeInMs: 100,
      retry: { retries: 3, restartOnFailure: async () => false },
    });
    this.#consumer.on(this.#consumer.events.CRASH, ({ payload }) => (this.#crash = payload.error));
    this.#consumer.on(this.#consumer.events.COMMIT_OFFSETS, () => this.#confirmedCommits++);
  }

  /**
   * Calls `onAssign` with this member's partitions before it resolves, and again after each rebalance. It is new to
   * the group the first time, and after the group has dropped it.
   */
  async join(onAssign: (partitions: number[], isNew: boolean) => void): Promise<void> {
    const consumer = this.#consumer;
    let memberId: string | undefined;
    consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => {
      onAssign(payload.memberAssignment[this.topic] ?? [], payload.memberId !== memberId);
      memberId = payload.memberId;
    });
    await consumer.connect();
    await consumer.subscribe({ topic: this.topic, fromBeginning: true });
    const joined = consumer.run({
      autoCommit: false,
      eachBatchAutoResolve: false,
      eachBatch: async () => {},
    });
    consumer.pause([{ topic: this.topic }]);
    await joined;
    this.throwIfCrashed();
  }

  /** A crashed member never recovers: make another. */
  throwIfCrashed(): void {
    if (this.#crash) throw this.#crash;
  }

  /** Resolves with `false` if a rebalance or a crash stood in the way. Make one call at a time. */
  async commit(positions: FetchPosition[]): Promise<boolean> {
    this.throwIfCrashed();
    const before = this.#confirmedCommits;
    try {
      await this.#consumer.commitOffsets(
        positions.map(({ partition, offset }) => ({ topic: this.topic, partition, offset: String(offset) })),
      );
      return this.#confirmedCommits > before;
    } catch (error) {
      if (hasType(error, REBALANCING)) return false;
      throw error;
    }
  }

  /** Hands the partitions over now, not after the session timeout. */
  async leave(): Promise<void> {
    await this.#consumer.disconnect();
  }
}
