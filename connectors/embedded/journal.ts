import { randomUUID } from 'node:crypto';
import type { Change } from './pending-changes.js';
import { preparingOnce, type Database, type Prepare } from './sqlite.js';

export const JOURNAL_TABLES = `
  CREATE TABLE journal (id INTEGER PRIMARY KEY, changes TEXT NOT NULL);
  CREATE TABLE journal_base (base TEXT, next TEXT, parted INTEGER NOT NULL);
  INSERT INTO journal_base VALUES (NULL, NULL, 0)`;

const MARK_DIGITS = 12;

export interface Marks {
  /** The mark that LadybugDB got with the last changes before these. */
  base: string | null;
  /** The one that it is getting with these. */
  next: string | null;
  /** The two files were found not to belong together, and the graph has yet to be mended. */
  parted: 0 | 1;
}

/**
 * The committed changes that LadybugDB has yet to get, in SQLite beside it. The caller opens the transactions.
 * With each flush LadybugDB gets a mark, by which it is known after a crash whether it has the journal's changes.
 */
export class Journal {
  /** In characters. */
  size = 0;
  readonly #prepare: Prepare;

  constructor(db: Database) {
    this.#prepare = preparingOnce(db);
  }

  marks(): Marks {
    return this.#prepare('SELECT * FROM journal_base').get() as Marks;
  }

  /** Records a mark that sorts after LadybugDB's `newest`, and that no copy of these files will ever make. */
  nextMark(newest = '0'): string {
    const mark = `${String(parseInt(newest) + 1).padStart(MARK_DIGITS, '0')} ${randomUUID()}`;
    this.#prepare('UPDATE journal_base SET next = ?').run(mark);
    return mark;
  }

  setParted(isParted: boolean): void {
    this.#prepare('UPDATE journal_base SET parted = ?').run(Number(isParted));
  }

  append(changes: Change[]): void {
    const text = JSON.stringify(changes);
    this.#prepare('INSERT INTO journal (changes) VALUES (?)').run(text);
    this.size += text.length;
  }

  *replay(): Generator<Change> {
    this.size = 0;
    for (const row of this.#prepare('SELECT changes FROM journal ORDER BY id').iterate()) {
      const { changes } = row as { changes: string };
      this.size += changes.length;
      yield* JSON.parse(changes) as Change[];
    }
  }

  /** LadybugDB has the next mark. */
  restart(): void {
    this.#prepare('DELETE FROM journal').run();
    this.#prepare('UPDATE journal_base SET base = next, next = NULL').run();
    this.size = 0;
  }
}
