import type { HeldPage, Holdings } from '../../src/core/ports/local-state.js';
import { preparingOnce, type Database, type Prepare } from './sqlite.js';

export const HOLDINGS_TABLE = `
  CREATE TABLE holdings (
    file TEXT, source TEXT, pageId TEXT, content TEXT NOT NULL, timestamp TEXT NOT NULL,
    PRIMARY KEY (file, source, pageId)
  ) WITHOUT ROWID;
  CREATE INDEX holdings_by_page ON holdings (source, pageId);`;

export class SqliteHoldings implements Holdings {
  readonly #statement: Prepare;

  constructor(db: Database) {
    this.#statement = preparingOnce(db);
  }

  hold(file: string, content: string, { source, pageId, timestamp }: HeldPage): void {
    this.#statement('REPLACE INTO holdings VALUES (?, ?, ?, ?, ?)').run(
      file,
      source,
      pageId,
      content,
      timestamp,
    );
  }

  filesIn(folder: string): string[] {
    const rows = this.#statement(
      'SELECT DISTINCT file FROM holdings WHERE file > ?1 AND file < ?1 || char(0x10FFFF)',
    ).all(folder);
    return (rows as { file: string }[]).map(({ file }) => file);
  }

  lost(file: string, content: string): HeldPage[] {
    return this.#statement(
      `SELECT source, pageId, timestamp FROM holdings own WHERE file = ?1 AND content != ?2 AND NOT EXISTS (
         SELECT 1 FROM holdings WHERE source = own.source AND pageId = own.pageId AND file != ?1)`,
    ).all(file, content) as HeldPage[];
  }

  release(file: string, content: string): void {
    this.#statement('DELETE FROM holdings WHERE file = ? AND content != ?').run(file, content);
  }
}
