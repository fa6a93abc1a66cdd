import type { Change } from './pending-changes.js';
import { preparingOnce, type Database, type Prepare } from './sqlite.js';

export const JOURNAL_TABLES = `
  CREATE TABLE journal (id INTEGER PRIMARY KEY, changes TEXT NOT NULL);
  CREATE TABLE journal_base (mark TEXT NOT NULL);
  INSERT INTO journal_base VALUES ('')`;

/** The committed changes that LadybugDB has yet to get, in SQLite beside it. The caller opens the transactions. */
export class Journal {
  /** In characters. */
  size = 0;
  readonly #prepare: Prepare;

  constructor(db: Database) {
    this.#prepare = preparingOnce(db);
  }

  /** The mark that LadybugDB got with the last changes before these. */
  base(): string {
    return (this.#prepare('SELECT mark FROM journal_base').get() as { mark: string }).mark;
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

  restart(base: string): void {
    this.#prepare('DELETE FROM journal').run();
    this.#prepare('UPDATE journal_base SET mark = ?').run(base);
    this.size = 0;
  }
}
