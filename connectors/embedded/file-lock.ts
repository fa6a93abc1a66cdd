import { DatabaseSync } from '@photostructure/sqlite';
import { isBusy } from './sqlite.js';

/**
 * Undefined if another has the lock. It is an exclusive transaction on an empty SQLite file: Node has no file locks
 * of its own, and the system frees this one however its holder dies.
 */
export function tryFileLock(path: string): { close(): void } | undefined {
  const db = new DatabaseSync(path, { timeout: 0 });
  try {
    db.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return db;
  } catch (error) {
    db.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}
