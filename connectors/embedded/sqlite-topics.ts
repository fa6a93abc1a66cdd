import { TOPICS, type Topic } from '../../schemas/topics.js';
import type { LogRecord, Message } from '../../src/core/ports/log.js';
import {
  openDatabase,
  preparingOnce,
  scrubDatabase,
  transaction,
  type Database,
  type Prepare,
} from './sqlite.js';

const MIGRATIONS = [
  `CREATE TABLE topics (topic TEXT PRIMARY KEY, end_offset INTEGER NOT NULL) STRICT;
   CREATE TABLE records (
     topic TEXT NOT NULL, offset INTEGER NOT NULL, appended_at INTEGER NOT NULL, key BLOB, value BLOB,
     PRIMARY KEY (topic, offset)
   ) STRICT;
   CREATE TABLE consumer_groups (
     topic TEXT NOT NULL, name TEXT NOT NULL, committed INTEGER NOT NULL,
     PRIMARY KEY (topic, name)
   ) STRICT;`,
];

type Parameter = string | number | Buffer;

interface Row extends Pick<LogRecord, 'offset' | 'appendedAt'> {
  key: Uint8Array | null;
  value: Uint8Array | null;
}

/** Topics as tables, each with one partition. A topic holds every offset from its start to its end. */
export class SqliteTopics {
  readonly #db: Database;
  readonly #statement: Prepare;

  constructor(path: string) {
    this.#db = openDatabase(path, MIGRATIONS);
    this.#statement = preparingOnce(this.#db);
    this.#db.exec('PRAGMA synchronous = FULL');
  }

  append(topic: Topic, messages: Message[]): number {
    return this.#write(() => {
      const first = this.#end(topic);
      const last = this.#number(
        'SELECT appended_at AS n FROM records WHERE topic = ? AND offset = ?',
        topic,
        first - 1,
      );
      // These times order a page's tied revisions, so they must not follow a clock that is set back.
      const now = Math.max(Date.now(), last ?? 0);
      messages.forEach(({ key, value }, index) => {
        this.#run(
          'INSERT INTO records VALUES (?, ?, ?, ?, ?)',
          topic,
          first + index,
          now,
          Buffer.from(key),
          value,
        );
      });
      this.#run('INSERT OR REPLACE INTO topics VALUES (?, ?)', topic, first + messages.length);
      return first;
    });
  }

  /** The first record that is kept at or after `offset`. */
  recordFrom(topic: Topic, offset: number): LogRecord | undefined {
    const row = this.#statement(
      'SELECT offset, appended_at AS appendedAt, key, value FROM records WHERE topic = ? AND offset >= ? ORDER BY offset LIMIT 1',
    ).get(topic, offset) as Row | undefined;
    if (!row) return undefined;
    const key = Buffer.from(row.key ?? []).toString();
    return { ...row, topic, partition: 0, key, value: Buffer.from(row.value ?? []) };
  }

  bounds(topic: Topic): { start: number; end: number } {
    const end = this.#end(topic);
    const start = this.#number('SELECT min(offset) AS n FROM records WHERE topic = ?', topic) ?? end;
    return { start: Math.min(start, end), end };
  }

  /** The offset of the first record that the group has not committed. */
  committed(topic: Topic, group: string): number {
    const sql = 'SELECT committed AS n FROM consumer_groups WHERE topic = ? AND name = ?';
    return this.#number(sql, topic, group) ?? 0;
  }

  /** Registers the group if it is new. Its offset never moves back. */
  commit(topic: Topic, group: string, offset: number): void {
    const sql = `INSERT INTO consumer_groups VALUES (?, ?, ?)
                 ON CONFLICT DO UPDATE SET committed = max(committed, excluded.committed)`;
    this.#write(() => this.#run(sql, topic, group, offset));
  }

  rewind(topic: Topic, group: string): void {
    this.#write(() =>
      this.#run('UPDATE consumer_groups SET committed = 0 WHERE topic = ? AND name = ?', topic, group),
    );
  }

  trim(topic: Topic, offset: number): void {
    this.#write(() => this.#deleteBefore(topic, offset));
  }

  overwrite({ topic, offset }: LogRecord, { key, value }: Message): void {
    const sql = 'UPDATE records SET key = ?, value = ? WHERE topic = ? AND offset = ?';
    this.#write(() => this.#run(sql, Buffer.from(key), value, topic, offset));
  }

  scrub(): void {
    scrubDatabase(this.#db);
  }

  /** Drops the records that every group has committed, and that are past their topic's retention or size. */
  expire(mostBytes: number): void {
    this.#write(() => {
      for (const topic of Object.keys(TOPICS) as Topic[]) {
        const { retentionMs, ordered } = TOPICS[topic];
        if (retentionMs === undefined) continue;
        const slowest = this.#number(
          'SELECT min(committed) AS n FROM consumer_groups WHERE topic = ?',
          topic,
        );
        // Revisions may be ingested long before their first reader subscribes.
        const firstNeeded = slowest ?? (topic === 'revisions' ? 0 : this.#end(topic));
        const firstFresh = this.#number(
          'SELECT offset AS n FROM records WHERE topic = ? AND offset < ? AND appended_at > ? ORDER BY offset LIMIT 1',
          topic,
          firstNeeded,
          Date.now() - retentionMs,
        );
        const firstFitting = ordered ? 0 : this.#firstWithin(topic, firstNeeded, mostBytes);
        this.#deleteBefore(topic, Math.max(firstFresh ?? firstNeeded, firstFitting));
      }
    });
  }

  close(): void {
    this.#db.close();
  }

  #end(topic: Topic): number {
    return this.#number('SELECT end_offset AS n FROM topics WHERE topic = ?', topic) ?? 0;
  }

  /** The offset from which the records before `end` hold no more than `bytes`. */
  #firstWithin(topic: Topic, end: number, bytes: number): number {
    const sql = `SELECT max(offset) + 1 AS n FROM (
                   SELECT offset, sum(length(value)) OVER (ORDER BY offset DESC) AS total
                   FROM records WHERE topic = ? AND offset < ?
                 ) WHERE total > ?`;
    return this.#number(sql, topic, end, bytes) ?? 0;
  }

  #deleteBefore(topic: Topic, offset: number): void {
    this.#run('DELETE FROM records WHERE topic = ? AND offset < ?', topic, offset);
  }

  #write<T>(work: () => T): T {
    return transaction(this.#db, work);
  }

  #run(sql: string, ...parameters: Parameter[]): void {
    this.#statement(sql).run(...parameters);
  }

  #number(sql: string, ...parameters: Parameter[]): number | undefined {
    const row = this.#statement(sql).get(...parameters) as { n: number | null } | undefined;
    return row?.n ?? undefined;
  }
}
