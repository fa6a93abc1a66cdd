import type { PageNode } from '../../schemas/graph.js';
import type { PackedProse } from '../cypher/store.js';
import { scrubDatabase, transaction, type Database } from './sqlite.js';

export const PROSE_TABLE = `CREATE TABLE prose (
  page TEXT NOT NULL, revision TEXT NOT NULL, packed BLOB NOT NULL,
  PRIMARY KEY (page, revision))`;
/** A refresh brings the same prose again. */
const ADD = `INSERT INTO prose VALUES (?, ?, ?)
  ON CONFLICT DO UPDATE SET packed = excluded.packed WHERE packed <> excluded.packed`;
const DROP_OTHERS = 'DELETE FROM prose WHERE page = ? AND revision <> ?';

/** As JSON, which has no NUL to cut a key short. */
function keyOf({ id, timestamp, revisionId, kind }: PageNode): [page: string, revision: string] {
  return [JSON.stringify(id), JSON.stringify([timestamp, revisionId, kind])];
}

/**
 * The pages' prose, in SQLite beside the graph: LadybugDB rewrites a whole column of long strings at each
 * checkpoint, and runs out of its pool at a few thousand pages. A revision's prose is added before the graph commits
 * and the others are dropped after, so whichever revision a crash leaves in the graph has its prose.
 */
export class ProseFile {
  constructor(private readonly db: Database) {}

  add(prose: PackedProse[]): void {
    const add = this.db.prepare(ADD);
    transaction(this.db, () => {
      for (const { page, packed } of prose) if (packed) add.run(...keyOf(page), packed);
    });
  }

  dropOthers(pages: PageNode[]): void {
    if (pages.length === 0) return;
    const drop = this.db.prepare(DROP_OTHERS);
    transaction(this.db, () => pages.forEach((page) => drop.run(...keyOf(page))));
    if (pages.some(({ kind }) => kind === 'suppress')) this.db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  /** Leaves no byte but the prose of these revisions: a crash may have kept `dropOthers` from running. */
  scrub(pages: PageNode[]): void {
    this.dropOthers(pages);
    scrubDatabase(this.db);
  }

  isEmpty(): boolean {
    return !this.db.prepare('SELECT 1 FROM prose LIMIT 1').get();
  }

  read(page: PageNode): Uint8Array | undefined {
    const select = this.db.prepare('SELECT packed FROM prose WHERE page = ? AND revision = ?');
    return (select.get(...keyOf(page)) as { packed: Uint8Array } | undefined)?.packed;
  }

  close(): void {
    this.db.close();
  }
}
