import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Topic } from '../../schemas/topics.js';
import { sum } from '../../src/core/lists.js';
import type { Log, LogRecord, Subscription } from '../../src/core/ports/log.js';
import { refuseOversized } from '../message-size.js';
import { SqliteTopics } from './sqlite-topics.js';

/** How soon a reader sees what another process appended. */
const POLL_MS = 100;
const EXPIRE_EVERY_MS = 60_000;
/** Of each topic of pages, how much is kept once it has been read. */
const KEPT_BYTES = 128 * 1024 * 1024;

/** Wakes each reader in this process that is waiting for a record. */
const sleepers = new Set<() => void>();

/**
 * A log in one SQLite file, which several processes may open at once.
 *
 * Every topic has one partition, so a group gains nothing from a second member: the two would repeat each other's
 * uncommitted records. Retention never drops a record that a subscribed group has not committed.
 */
export function openSqliteLog(path: string, keptBytes = KEPT_BYTES): Log {
  const topics = new SqliteTopics(resolve(path));
  let isOpen = true;
  let expired = { at: -Infinity, bytesSince: 0 };

  async function* read(topic: Topic, offset = 0): AsyncGenerator<LogRecord> {
    const { end } = topics.bounds(topic);
    let record = topics.recordFrom(topic, offset);
    while (record && record.offset < end) {
      yield record;
      record = topics.recordFrom(topic, record.offset + 1);
    }
  }

  return {
    async append(topic, messages) {
      refuseOversized(messages);
      if (Date.now() - expired.at >= EXPIRE_EVERY_MS || expired.bytesSince > keptBytes / 8) {
        topics.expire(keptBytes);
        expired = { at: Date.now(), bytesSince: 0 };
      }
      expired.bytesSince += sum(messages.map(({ value }) => value.length));
      const first = topics.append(topic, messages);
      wakeSleepers();
      return first;
    },

    async subscribe(topic, group) {
      topics.commit(topic, group, 0);
      return subscription(topics, topic, group, () => isOpen);
    },

    read,
    scan: (topic) => read(topic),

    async progress(topic, group) {
      const committed = topics.committed(topic, group);
      const { start, end } = topics.bounds(topic);
      const consumed = Math.max(start, committed);
      return { consumed, lag: end - consumed };
    },

    async rewind(topic, group) {
      topics.rewind(topic, group);
      return true;
    },

    async trim(topic, offset) {
      topics.trim(topic, offset);
    },

    rewriter: {
      async overwrite(topic, replace) {
        let changed = 0;
        for await (const record of read(topic)) {
          const message = replace(record);
          if (!message || (message.key === record.key && message.value.equals(record.value))) continue;
          topics.overwrite(record, message);
          changed++;
        }
        return changed;
      },
      scrub: async () => topics.scrub(),
    },

    async close() {
      if (isOpen) topics.close();
      isOpen = false;
      wakeSleepers();
    },
  };
}

function subscription(
  topics: SqliteTopics,
  topic: Topic,
  group: string,
  isLogOpen: () => boolean,
): Subscription {
  let position = 0;
  let isSubscribed = true;
  const isActive = (): boolean => isSubscribed && isLogOpen();

  function take(): LogRecord | undefined {
    const record = topics.recordFrom(topic, Math.max(position, topics.committed(topic, group)));
    if (record) position = record.offset + 1;
    return record;
  }

  return {
    async next(waitMs) {
      const deadline = performance.now() + waitMs;
      // SQLite answers synchronously, so a reader with a backlog would otherwise starve timers and signals.
      await setImmediate();
      while (isActive()) {
        const record = take();
        const left = deadline - performance.now();
        if (record || left <= 0) return record;
        await sleepUntilWoken(Math.min(left, POLL_MS));
      }
      return undefined;
    },

    async commit(record) {
      if (isActive()) topics.commit(topic, group, record.offset + 1);
    },

    async close() {
      isSubscribed = false;
      wakeSleepers();
    },
  };
}

function sleepUntilWoken(ms: number): Promise<void> {
  return new Promise((done) => {
    const timer = setTimeout(wake, ms);
    sleepers.add(wake);
    function wake(): void {
      clearTimeout(timer);
      sleepers.delete(wake);
      done();
    }
  });
}

function wakeSleepers(): void {
  for (const wake of sleepers) wake();
}
