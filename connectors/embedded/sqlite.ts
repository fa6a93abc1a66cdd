import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { OutageError, UsageError } from '../../src/core/ports/errors.js';
import { noRoom } from './disk-space.js';
import { memoize } from 'es-toolkit/function/memoize';

const BUSY_TIMEOUT_MS = 60_000;
const [SQLITE_BUSY, SQLITE_IOERR, SQLITE_FULL] = [5, 10, 13];

export type Database = DatabaseSyncInstance;
export type Prepare = (sql: string) => ReturnType<Database['prepare']>;

/** Whether another connection holds the lock. */
export function isBusy(error: unknown): boolean {
  return (error as { errcode?: number }).errcode === SQLITE_BUSY;
}

/** A lock that is held too long, and a disk that is full or failing, can pass, and are no fault of what is written. */
function portError(error: unknown, path: string): unknown {
  const { errcode = 0, message } = error as Error & { errcode?: number };
  const code = errcode & 0xff;
  if (code === SQLITE_BUSY) return new OutageError(`Cannot write to ${path}: ${message}`);
  return code === SQLITE_FULL || code === SQLITE_IOERR ? noRoom(path, message) : error;
}

/** Every write must go through `exec` or a statement's `run`. */
export function withPortErrors(db: Database, path: string): Database {
  const replace = <T>(target: T, name: string, value: unknown): T =>
    Object.defineProperty(target, name, { value });
  const guarded =
    <Args extends unknown[]>(call: (...args: Args) => unknown) =>
    (...args: Args): unknown => {
      try {
        return call(...args);
      } catch (error) {
        throw portError(error, path);
      }
    };
  const prepare = db.prepare.bind(db);
  replace(db, 'prepare', (sql: string) => {
    const statement = prepare(sql);
    return replace(statement, 'run', guarded(statement.run.bind(statement)));
  });
  return replace(db, 'exec', guarded(db.exec.bind(db)));
}

/**
 * Opens or creates a database. Its format is the number of `migrations` applied, so that list only grows.
 * The pragmas of its `layout` hold only for a new file. Any write may throw `OutageError`.
 */
export function openDatabase(path: string, migrations: readonly string[], layout = ''): Database {
  mkdirSync(dirname(path), { recursive: true });
  const db = withPortErrors(new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS }), path);
  db.exec(`${layout}; PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON`);
  const format = (): number =>
    (db.prepare('PRAGMA user_version').get() as { user_version: number }).user_version;
  if (format() > migrations.length) {
    db.close();
    throw new UsageError(`${path} was written by a newer factstream: upgrade to open it`);
  }
  if (format() < migrations.length) {
    transaction(db, () => {
      for (const migration of migrations.slice(format())) db.exec(migration);
      db.exec(`PRAGMA user_version = ${migrations.length}`);
    });
  }
  return db;
}

/** Prepares each text once, and keeps it for good: values must go in parameters. */
export function preparingOnce(db: Database): Prepare {
  return memoize((sql: string) => db.prepare(sql));
}

/** `secure_delete` misses the copies that rows leave when they move between pages, and those in the WAL. */
export function scrubDatabase(db: Database): void {
  db.exec('VACUUM');
  // A checkpoint waits for readers and writers, but gives up at once if another process is running one.
  const deadline = Date.now() + BUSY_TIMEOUT_MS;
  while ((db.prepare('PRAGMA wal_checkpoint(TRUNCATE)').get() as { busy: number }).busy) {
    if (Date.now() > deadline)
      throw new OutageError(`Another process keeps ${db.location()} busy: try again`);
  }
}

export function transaction<T>(db: Database, work: () => T): T {
  db.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    db.exec('COMMIT');
    return result;
  } catch (error) {
    if (db.isTransaction) db.exec('ROLLBACK');
    throw error;
  }
}
