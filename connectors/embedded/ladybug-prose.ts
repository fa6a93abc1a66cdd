import { pack } from '../../schemas/codec.js';
import type { PageNode } from '../../schemas/graph.js';
import type { Prose } from '../../schemas/prose.js';
import { proseDigest } from '../../src/graph/page-nodes.js';
import { openDatabase, scrubDatabase, transaction, type Database } from './sqlite.js';

const MIGRATIONS = [
  `CREATE TABLE prose (
     page TEXT NOT NULL, revision TEXT NOT NULL, digest TEXT NOT NULL, packed BLOB NOT NULL,
     PRIMARY KEY (page, revision))`,
];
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
  private readonly db: Database;

  constructor(path: string) {
    this.db = openDatabase(path, MIGRATIONS);
    this.db.exec('PRAGMA synchronous = FULL');
  }

  add(page: PageNode, prose: Prose): void {
    const digest = proseDigest(prose);
    const same = this.db.prepare('SELECT 1 FROM prose WHERE page = ? AND revision = ? AND digest = ?');
    if (same.get(...keyOf(page), digest)) return;
    this.db.prepare('REPLACE INTO prose VALUES (?, ?, ?, ?)').run(...keyOf(page), digest, pack(prose));
  }

  dropOthers(page: PageNode): void {
    this.db.prepare(DROP_OTHERS).run(...keyOf(page));
    if (page.kind === 'suppress') this.db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  /** Leaves no byte but the prose of these revisions: a crash may have kept `dropOthers` from running. */
  scrub(pages: PageNode[]): void {
    const drop = this.db.prepare(DROP_OTHERS);
    transaction(this.db, () => pages.forEach((page) => drop.run(...keyOf(page))));
    scrubDatabase(this.db);
  }

  read(page: PageNode): Uint8Array | undefined {
    const select = this.db.prepare('SELECT packed FROM prose WHERE page = ? AND revision = ?');
    return (select.get(...keyOf(page)) as { packed: Uint8Array } | undefined)?.packed;
  }

  close(): void {
    this.db.close();
  }
}
