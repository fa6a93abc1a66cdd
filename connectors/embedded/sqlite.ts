import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { OutageError, UsageError } from '../../src/ports/errors.js';

const BUSY_TIMEOUT_MS = 60_000;
const SQLITE_BUSY = 5;

export type Database = DatabaseSyncInstance;

/** Whether another connection holds the lock. */
export function isBusy(error: unknown): boolean {
  return (error as { errcode?: number }).errcode === SQLITE_BUSY;
}

/** Opens or creates a database. Its format is the number of `migrations` applied, so that list only grows. */
export function openDatabase(path: string, migrations: readonly string[]): Database {
  mkdirSync(dirname(path), { recursive: true });
  const db = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
  db.exec('PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON');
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
