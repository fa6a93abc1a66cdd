import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { UsageError } from '../../src/core/ports/errors.js';
import { isBusy, type Database } from '../embedded/sqlite.js';

const POLL_MS = 20;
/** No pause outlasts this, so that a clock which was set back can't stop the requests for good. */
const LONGEST_PAUSE_MS = 24 * 60 * 60 * 1000;

interface Turn {
  /** Ends the turn. Nobody gets the next before `notBefore`. */
  end(notBefore: number): void;
}

/**
 * The right to send the next request to one service. A server counts by contact or by address, so every factstream of
 * this user shares it: a turn is a transaction on one file, which the system ends however its holder dies.
 */
export class Budget {
  readonly #db: Database;

  constructor(folder: string, service: string) {
    try {
      mkdirSync(folder, { recursive: true });
      this.#db = new DatabaseSync(join(folder, `${encodeURIComponent(service)}-1.sqlite`), { timeout: 0 });
    } catch (error) {
      throw new UsageError(
        `Cannot keep the request budget in ${folder} (${(error as Error).message}): set XDG_CACHE_HOME to a writable folder`,
      );
    }
  }

  async take(signal: AbortSignal, onWait: (ms: number) => void): Promise<Turn> {
    for (;;) {
      const wait = this.#tryToBegin();
      if (wait === 0) return { end: (notBefore) => this.#end(notBefore) };
      onWait(wait);
      await sleep(wait, undefined, { signal });
    }
  }

  close(): void {
    this.#db.close();
  }

  /** Zero if the turn is ours, or else how long to wait. */
  #tryToBegin(): number {
    try {
      this.#db.exec(`PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; BEGIN EXCLUSIVE;
        CREATE TABLE IF NOT EXISTS pause (id INTEGER PRIMARY KEY, until INTEGER NOT NULL)`);
    } catch (error) {
      if (isBusy(error)) return POLL_MS;
      throw error;
    }
    const pause = this.#db.prepare('SELECT until FROM pause').get() as { until: number } | undefined;
    const wait = (pause?.until ?? 0) - Date.now();
    if (wait <= 0 || wait > LONGEST_PAUSE_MS) return 0;
    this.#db.exec('ROLLBACK');
    return wait;
  }

  #end(notBefore: number): void {
    if (!this.#db.isOpen) return;
    // The gap lets a process that is polling have its turn.
    const until = Math.min(Math.max(notBefore, Date.now() + POLL_MS), Date.now() + LONGEST_PAUSE_MS);
    this.#db.prepare('REPLACE INTO pause VALUES (1, ?)').run(Math.ceil(until));
    this.#db.exec('COMMIT');
  }
}
