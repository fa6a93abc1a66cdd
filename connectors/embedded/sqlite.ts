import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { UsageError } from '../../src/ports/errors.js';

export type Database = DatabaseSyncInstance;

/** Opens or creates a database. Its format is the number of `migrations` applied, so that list only grows. */
export function openDatabase(path: string, migrations: readonly string[]): Database {
  mkdirSync(dirname(path), { recursive: true });
  const db = new DatabaseSync(path, { timeout: 60_000 });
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
