import type { PageNode } from '../../schemas/graph.js';
import type { PackedProse } from '../cypher/store.js';
import { preparingOnce, type Database, type Prepare } from './sqlite.js';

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
 * checkpoint, and runs out of its pool at a few thousand pages. The caller opens the transactions.
 */
export class ProseFile {
  private readonly prepare: Prepare;

  constructor(private readonly db: Database) {
    this.prepare = preparingOnce(db);
  }

  put(prose: PackedProse[]): void {
    this.dropOthers(prose.map(({ page }) => page));
    for (const { page, packed } of prose) if (packed) this.prepare(ADD).run(...keyOf(page), packed);
  }

  /** Leaves the prose of no other revision of these pages. In format 1, a crash could. */
  dropOthers(pages: PageNode[]): void {
    for (const page of pages) this.prepare(DROP_OTHERS).run(...keyOf(page));
  }

  isEmpty(): boolean {
    return !this.db.prepare('SELECT 1 FROM prose LIMIT 1').get();
  }

  read(page: PageNode): Uint8Array | undefined {
    const select = this.prepare('SELECT packed FROM prose WHERE page = ? AND revision = ?');
    return (select.get(...keyOf(page)) as { packed: Uint8Array } | undefined)?.packed;
  }
}
