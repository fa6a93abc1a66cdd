import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { scratchRoot } from './scratch.js';

const SQLITE_BUSY = 5;

/** Waits for a lock that the run's test files share, and gives its release. The system frees it if its holder dies. */
export async function lock(name: string): Promise<() => void> {
  const db = new DatabaseSync(join(scratchRoot, `${name}.lock`), { timeout: 0 });
  for (;;) {
    try {
      db.exec('BEGIN IMMEDIATE');
      return () => db.close();
    } catch (error) {
      if ((error as { errcode?: number }).errcode !== SQLITE_BUSY) throw error;
      await sleep(100);
    }
  }
}
