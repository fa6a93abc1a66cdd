import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { preparingOnce, withPortErrors, type Database, type Prepare } from '../embedded/sqlite.js';
import type { Row } from './dump-lines.js';
import { THREADS } from './dump-threads.js';
import { START, type Position } from './dump.js';
import { WHOLE_ITEMS } from './index-file.js';

const [SQLITE_CORRUPT, SQLITE_NOTADB] = [11, 26];

/** Each of the dump's `blocks` has a checksum, and the last rowids and the position that it led to. */
const TABLES = `
   CREATE TABLE IF NOT EXISTS entities (id TEXT PRIMARY KEY, title TEXT, json TEXT NOT NULL);
   CREATE TABLE IF NOT EXISTS names (name TEXT NOT NULL, rank INTEGER NOT NULL, item INTEGER NOT NULL);
   CREATE TABLE IF NOT EXISTS dump (fingerprint TEXT NOT NULL);
   CREATE TABLE IF NOT EXISTS blocks (
     number INTEGER PRIMARY KEY, checksum TEXT NOT NULL, entity INTEGER, name INTEGER, position TEXT NOT NULL)`;

function open(path: string): Database {
  const db = withPortErrors(new DatabaseSync(path), path);
  try {
    // No write-ahead log: the index must be one file to be renamed.
    db.exec(`PRAGMA cache_size = -65536; BEGIN; ${TABLES}`);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

export function removeDraft(path: string): void {
  for (const file of [`${path}-journal`, path]) rmSync(file, { force: true });
}

/** An index while it is built, a block of the dump at a time. What was saved outlives a kill. Only one may have it open. */
export class IndexDraft {
  readonly #db: Database;
  readonly #prepare: Prepare;

  /** A damaged one is begun again. */
  constructor(private readonly path: string) {
    try {
      this.#db = open(path);
    } catch (error) {
      if (![SQLITE_CORRUPT, SQLITE_NOTADB].includes((error as { errcode: number }).errcode)) throw error;
      removeDraft(path);
      this.#db = open(path);
    }
    this.#prepare = preparingOnce(this.#db);
  }

  /** Blocks count from 1. */
  checksumOf(number: number): string | undefined {
    return this.#block(number)?.checksum;
  }

  /** Forgets whatever came after this many blocks. */
  rewind(blocks: number): Position {
    const { entity, name, position } = this.#block(blocks) ?? {};
    // These are left by a kill between `finish` and the renaming.
    this.#db.exec(
      'DROP INDEX IF EXISTS entities_by_title; DROP INDEX IF EXISTS names_by_name; DELETE FROM dump',
    );
    this.#prepare('DELETE FROM entities WHERE rowid > ?').run(entity ?? 0);
    this.#prepare('DELETE FROM names WHERE rowid > ?').run(name ?? 0);
    this.#prepare('DELETE FROM blocks WHERE number > ?').run(blocks);
    return position ? (JSON.parse(position) as Position) : START;
  }

  /** Adds the next block. Of entities with one id, the first stays. */
  add(rows: Row[], checksum: string, position: Position): void {
    const addEntity = this.#prepare('INSERT OR IGNORE INTO entities VALUES (?, ?, ?)');
    const addName = this.#prepare('INSERT INTO names VALUES (?, ?, ?)');
    for (const { id, title, json, names } of rows) {
      if (!addEntity.run(id, title, json).changes) continue;
      for (const [name, rank] of names) addName.run(name, rank, Number(id.slice(1)));
    }
    this.#prepare(
      'INSERT INTO blocks VALUES (NULL, ?, (SELECT max(rowid) FROM entities), (SELECT max(rowid) FROM names), ?)',
    ).run(checksum, JSON.stringify(position));
  }

  save(): void {
    this.#db.exec('COMMIT; BEGIN');
  }

  /** Makes it a whole index. Sorting takes gigabytes of disk, which the system's temporary folder may lack. */
  finish(fingerprint: string): void {
    this.#prepare('INSERT INTO dump VALUES (?)').run(fingerprint);
    this.#db.exec(`PRAGMA temp_store_directory = '${dirname(this.path).replaceAll("'", "''")}'`);
    try {
      this.#db.exec(`PRAGMA threads = ${THREADS}; PRAGMA user_version = ${WHOLE_ITEMS};
        CREATE INDEX entities_by_title ON entities (title, id) WHERE title IS NOT NULL;
        CREATE INDEX names_by_name ON names (name, rank, item);
        COMMIT`);
    } finally {
      // It holds for the whole process.
      this.#db.exec("PRAGMA temp_store_directory = ''");
    }
  }

  /** What is not saved is lost. */
  close(): void {
    if (this.#db.isOpen) this.#db.close();
  }

  #block(
    number: number,
  ): { checksum: string; entity: number | null; name: number | null; position: string } | undefined {
    return this.#prepare('SELECT * FROM blocks WHERE number = ?').get(number) as never;
  }
}
