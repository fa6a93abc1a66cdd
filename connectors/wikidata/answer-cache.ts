import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Entity } from '../../schemas/entity.js';
import { at } from '../../src/core/lists.js';
import { hashText } from '../../src/core/random.js';
import { openDatabase, scrubDatabase, transaction, type Database } from '../embedded/sqlite.js';

const PRUNED_AT_ONCE = 200;

/**
 * An `outdated` key is one whose answer has changed since the seed was made. It is kept as a hash, since it may be a
 * title that is later suppressed; a collision costs a request.
 */
const MIGRATIONS = [
  `CREATE TABLE answers (kind TEXT, key TEXT, fetched INTEGER NOT NULL, answer TEXT NOT NULL, PRIMARY KEY (kind, key));
   CREATE INDEX answers_by_age ON answers (fetched);
   CREATE TABLE outdated (seed INTEGER, hash INTEGER, PRIMARY KEY (seed, hash)) WITHOUT ROWID;`,
];

/** One JSON text is far cheaper to hand over than a row a key. */
const READ = `SELECT '[' || coalesce(group_concat('[' || json_quote(answers.key) || iif(fetched >= ?3, ',' || answer, '') || ']'), '') || ']' AS known
  FROM json_each(?2) AS wanted CROSS JOIN answers ON kind = ?1 AND answers.key = wanted.value`;
const READ_OUTDATED =
  'SELECT wanted.key AS place FROM json_each(?2) AS wanted CROSS JOIN outdated ON seed = ?1 AND hash = wanted.value';

const hashOf = (kind: AnswerKind, key: string): number => hashText(`${kind} ${key}`);

/** What is cached of each kind of key. `null` is the answer that there is no such thing. */
export interface Answers {
  entity: Entity | null;
  /** The id that an item goes by now. */
  id: string | null;
  /** The item, `false` for a page that has none, or `null` for no page. */
  title: string | false | null;
  name: string[];
}
export type AnswerKind = keyof Answers;

export interface Cached<K extends AnswerKind> {
  fresh: Map<string, Answers[K]>;
  /** Keys that must be fetched, and keys that a seed may answer. */
  stale: string[];
  unknown: string[];
}

/** A live Wikibase's answers, on disk until they expire. */
export class AnswerCache {
  readonly #db: Database;
  readonly #maxAgeMs: number;
  readonly #seed?: number;
  readonly #read: ReturnType<Database['prepare']>;

  /** `seed` is the fingerprint of the dump that stands behind it. */
  constructor(path: string, days: number, seed?: string) {
    this.#db = openDatabase(path, MIGRATIONS);
    this.#db.exec('PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536');
    this.#seed = seed === undefined ? undefined : hashText(seed);
    this.#read = this.#db.prepare(READ);
    this.#maxAgeMs = days * 24 * 60 * 60 * 1000;
  }

  get<K extends AnswerKind>(kind: K, keys: Iterable<string>, notBefore = 0): Cached<K> {
    const unknown = new Set(keys);
    const wanted = [...unknown];
    const fresh = new Map<string, Answers[K]>();
    if (!wanted.length) return { fresh, stale: [], unknown: [] };
    const oldest = Math.max(notBefore, Date.now() - this.#maxAgeMs);
    const { known } = this.#read.get(kind, JSON.stringify(wanted), oldest) as { known: string };
    for (const [key, ...answer] of JSON.parse(known) as ([string] | [string, Answers[K]])[]) {
      unknown.delete(key);
      if (answer.length) fresh.set(key, answer[0]);
    }
    for (const key of this.#outdated(kind, [...unknown])) unknown.delete(key);
    return {
      fresh,
      stale: wanted.filter((key) => !fresh.has(key) && !unknown.has(key)),
      unknown: [...unknown],
    };
  }

  /** `fetched` is when the question was asked. Each write also frees some room, so the file levels off. */
  put<K extends AnswerKind>(kind: K, answers: Map<string, Answers[K]>, fetched: number): void {
    if (!answers.size) return;
    const add = this.#db.prepare('REPLACE INTO answers VALUES (?, ?, ?, ?)');
    transaction(this.#db, () => {
      for (const [key, answer] of answers) add.run(kind, key, fetched, JSON.stringify(answer));
      this.#db
        .prepare('DELETE FROM answers WHERE rowid IN (SELECT rowid FROM answers WHERE fetched < ? LIMIT ?)')
        .run(Date.now() - this.#maxAgeMs, answers.size + PRUNED_AT_ONCE);
    });
  }

  expire(kind: AnswerKind, key: string): void {
    if (this.#seed !== undefined)
      this.#db.prepare('REPLACE INTO outdated VALUES (?, ?)').run(this.#seed, hashOf(kind, key));
    this.#db.prepare('DELETE FROM answers WHERE kind = ? AND key = ?').run(kind, key);
  }

  /**
   * Erases every key that may be a page's own words: the titles and names that led to no item, and the given titles.
   * The rest is the Wikibase's. Answers are not kept by page, so those of other pages go too, and are asked again.
   */
  eraseWords(titles: string[]): void {
    this.#db
      .prepare(
        `DELETE FROM answers WHERE kind = 'name'
         OR (kind = 'title' AND (answer IN ('null', 'false') OR key IN (SELECT value FROM json_each(?))))`,
      )
      .run(JSON.stringify(titles));
    scrubDatabase(this.#db);
  }

  close(): void {
    this.#db.close();
  }

  #outdated(kind: AnswerKind, keys: string[]): string[] {
    if (this.#seed === undefined || !keys.length) return [];
    const rows = this.#db
      .prepare(READ_OUTDATED)
      .all(this.#seed, JSON.stringify(keys.map((key) => hashOf(kind, key)))) as { place: number }[];
    return rows.map(({ place }) => at(keys, place));
  }
}

export function cacheFile(folder: string, name: string): string {
  return join(folder, `cache-${name}.sqlite`);
}

const cacheNames = (folder: string): string[] =>
  existsSync(folder) ? readdirSync(folder).filter((name) => /^cache-.*\.sqlite$/.test(name)) : [];

export const hasCache = (folder: string): boolean => cacheNames(folder).length > 0;

/** The caches of every Wikibase that was asked from this folder. */
export function cachesIn(folder: string): AnswerCache[] {
  return cacheNames(folder).map((name) => new AnswerCache(join(folder, name), Infinity));
}
