import { setTimeout as sleep } from 'node:timers/promises';
import { clamp } from 'es-toolkit/math/clamp';
import PQueue from 'p-queue';
import pTimeout from 'p-timeout';
import type { Topic } from '../../schemas/topics.js';
import type { LogRecord, Subscription } from '../../src/core/ports/log.js';
import type { KafkaContext } from './client.js';
import { Connection } from './connection.js';
import { Cursor } from './cursor.js';
import type { Expired } from './expired.js';
import { Member } from './member.js';
import { Fetcher, type FetchPosition } from './fetcher.js';
import { groupId, topicName } from './settings.js';

const LONG_POLL_MS = 250;
const REBALANCE_POLL_MS = 100;
const LEAVE_TIMEOUT_MS = 2_000;
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Holds at most one fetch in memory: the next is made only when a caller asks and every record is handed out. */
export class KafkaSubscription implements Subscription {
  readonly #fetcher: Fetcher;
  readonly #membership: Connection<Member>;
  readonly #queue = new PQueue({ concurrency: 1 });
  #member: Member | undefined;
  #assigned: number[] = [];
  /** By partition, in the order of their next turn. A newly assigned partition has none until its offset is known. */
  readonly #cursors = new Map<number, Cursor>();
  /**
   * By partition, the offset after the last record that was handled here. It outlives the cursor: a record that
   * blocks its worker past the session timeout would otherwise come again for ever.
   */
  readonly #finished = new Map<number, number>();
  /** A fetch outlives the `next` that began it, if that call's wait ends first. One that failed stays until it is told. */
  #fetching: Promise<void> | undefined;
  #isCaughtUp = false;
  #isClosed = false;

  constructor(
    context: KafkaContext,
    private readonly topic: Topic,
    private readonly group: string,
    private readonly onClose: () => void,
    private readonly onExpired?: (expired: Expired) => Promise<void>,
  ) {
    const { settings } = context;
    this.#fetcher = new Fetcher(context);
    this.#membership = new Connection(context, async (kafka) => {
      const member = new Member(kafka, groupId(settings, topic, group), topicName(settings, topic));
      this.#member = member;
      // The last member's commits may have been lost, so this one resumes from what the broker holds.
      this.#assign([]);
      await member.join((partitions, isNew) => {
        if (this.#member !== member) return;
        // While it was out of the group, others may have got further in the partitions that it now gets back.
        if (isNew) this.#assign([]);
        this.#assign(partitions);
      });
      return member;
    });
  }

  /** Joins the group, unless this subscription is in it already. */
  join(): Promise<void> {
    return this.#membership.use(async (member) => member.throwIfCrashed());
  }

  async next(waitMs: number): Promise<LogRecord | undefined> {
    const deadline = performance.now() + waitMs;
    let record = this.#take();
    if (!record && waitMs <= 0 && !this.#isClosed) {
      // The caller may hold uncommitted records, so a failure is left for the next call that waits.
      void this.#startFetch();
      return undefined;
    }
    while (!record && !this.#isClosed) {
      await this.#awaitFetch(deadline - performance.now());
      record = this.#take();
      if (performance.now() >= deadline) break;
    }
    return record;
  }

  commit({ partition, offset }: LogRecord): Promise<void> {
    this.#finished.set(partition, offset + 1);
    this.#cursors.get(partition)?.finish(offset + 1);
    return this.#commitFinished();
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#assign([]);
    this.#fetcher.close();
    // If the broker is away, the session timeout ends the membership instead.
    if (this.#member) await waitAtMost(this.#member.leave(), LEAVE_TIMEOUT_MS).catch(() => undefined);
    this.#membership.close();
    this.onClose();
  }

  #assign(partitions: number[]): void {
    this.#assigned = this.#isClosed ? [] : partitions;
    for (const partition of this.#cursors.keys()) {
      if (!this.#assigned.includes(partition)) this.#cursors.delete(partition);
    }
  }

  #take(): LogRecord | undefined {
    for (const [partition, cursor] of this.#cursors) {
      const record = cursor.take();
      if (!record) continue;
      this.#cursors.delete(partition);
      this.#cursors.set(partition, cursor);
      return record;
    }
    return undefined;
  }

  #startFetch(): Promise<void> {
    if (!this.#fetching) {
      this.#fetching = this.#fetch().then(() => (this.#fetching = undefined));
      this.#fetching.catch(() => undefined);
    }
    return this.#fetching;
  }

  async #awaitFetch(ms: number): Promise<void> {
    const fetching = this.#startFetch();
    try {
      await waitAtMost(fetching, ms);
    } catch (error) {
      if (this.#fetching === fetching) this.#fetching = undefined;
      if (!this.#isClosed) throw error;
    }
  }

  async #fetch(): Promise<void> {
    await this.join();
    if (this.#cursors.size < this.#assigned.length) await this.#createCursors();
    const cursors = new Map(this.#cursors);
    if (cursors.size === 0) return sleep(REBALANCE_POLL_MS);

    // With a backlog, a long poll of one idle broker would hold up the records from the others.
    const waitMs = this.#isCaughtUp ? LONG_POLL_MS : 0;
    const fetched = await this.#fetcher.fetch(this.topic, [...cursors.values()], waitMs);
    if (!fetched) {
      // Retention overtook a cursor. New ones start from the committed offset or the oldest record.
      this.#cursors.clear();
      return;
    }
    this.#isCaughtUp = fetched.every(({ records }) => records.length === 0);
    for (const batch of fetched) cursors.get(batch.partition)?.add(batch);
    // With every record committed, this moves past transaction markers that arrived later.
    await this.#commitFinished();
  }

  async #createCursors(): Promise<void> {
    const assigned = this.#assigned;
    const positions = await this.#fetcher.groupPositions(this.topic, this.group);
    const wanted = positions.filter(
      ({ partition }) => assigned.includes(partition) && !this.#cursors.has(partition),
    );
    for (const { partition, offset: to, committed } of wanted) {
      const finished = this.#finished.get(partition);
      const from = finished === undefined ? committed : Math.max(finished, committed ?? 0);
      if ((from ?? 0) < to) await this.onExpired?.({ partition, from, to });
    }
    if (assigned !== this.#assigned) return;
    for (const { partition, offset, committed = 0, end } of wanted) {
      const cursor = new Cursor(partition, offset);
      // So that the step over expired records is committed, and told only once.
      cursor.committed = Math.min(committed, offset);
      const finished = this.#finished.get(partition) ?? 0;
      // An offset past the end is of a topic that has since been deleted.
      if (finished > end) this.#finished.delete(partition);
      else cursor.finish(finished);
      this.#cursors.set(partition, cursor);
    }
  }

  #uncommitted(): (FetchPosition & { cursor: Cursor })[] {
    return [...this.#cursors.values()].flatMap((cursor) => {
      const offset = cursor.commitPoint();
      return offset === undefined ? [] : [{ cursor, partition: cursor.partition, offset }];
    });
  }

  /**
   * Commits every partition's finished records in one request, which calls made together therefore share.
   * Waits out a rebalance: if a partition stays, its records do not come again, so the commit must not be lost.
   */
  async #commitFinished(): Promise<void> {
    const attempt = async (member: Member): Promise<boolean> => {
      const points = this.#uncommitted();
      if (points.length > 0 && !(await member.commit(points))) return false;
      for (const { cursor, offset } of points) cursor.committed = offset;
      return true;
    };
    while (this.#uncommitted().length > 0) {
      if (await this.#queue.add(() => this.#membership.use(attempt))) return;
      await sleep(REBALANCE_POLL_MS);
    }
  }
}

/** Throws if `work` fails in that time. */
function waitAtMost(work: Promise<void>, ms: number): Promise<void> {
  return pTimeout(work, { milliseconds: clamp(ms, 1, MAX_TIMER_MS), message: false });
}
