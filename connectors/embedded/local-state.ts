import { pack } from '../../schemas/codec.js';
import type { GroupsMessage } from '../../schemas/groups.js';
import { PageVersion } from '../../schemas/version.js';
import { digest } from '../../src/core/identity.js';
import { isReviewed } from '../../src/core/reviewed.js';
import { compareVersions, isRemoval, pageKey } from '../../src/core/version.js';
import type { Checkpoints, Holdings, TrainingBuffer } from '../../src/core/ports/local-state.js';
import { HOLDINGS_TABLES, SqliteHoldings } from './holdings.js';
import { openDatabase, scrubDatabase, transaction, type Database } from './sqlite.js';

const BUFFER_PAGES = 2000;
/** Pages with no label are kept apart, the newest of them, and their coming starts no round. */
const UNLABELLED_SHARE = 0.1;

const MIGRATIONS = [
  `CREATE TABLE counters (key TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
   CREATE TABLE pages (
     page TEXT PRIMARY KEY, version TEXT NOT NULL, removed INTEGER NOT NULL, digest TEXT, arrival INTEGER NOT NULL
   );
   CREATE INDEX pages_without_groups ON pages (removed, arrival) WHERE digest IS NULL;
   CREATE TABLE messages (page TEXT PRIMARY KEY REFERENCES pages ON DELETE CASCADE, message BLOB NOT NULL);
   CREATE TABLE taught (
     page TEXT NOT NULL REFERENCES messages ON DELETE CASCADE, property TEXT NOT NULL, PRIMARY KEY (page, property)
   ) WITHOUT ROWID;`,
  // Groups of format 1 teach nothing, and their pages are labelled again. The versions stay, with the removals' markers.
  `DELETE FROM taught;
   DELETE FROM messages;
   UPDATE pages SET digest = NULL, arrival = 0;
   DELETE FROM counters WHERE key IN ('changes', 'trained');`,
  HOLDINGS_TABLES,
];

/** Reviewed pages count as having this property too. */
const REVIEWED = 'reviewed';

/**
 * The oldest of the pages whose rarest property is the commonest: what the sample can best do without. Reviewed pages
 * are the last to go, while there are no more of them than the parameter says.
 */
const MOST_DISPENSABLE = `
  WITH sizes AS (SELECT property, count(*) AS size FROM taught GROUP BY property)
  SELECT page FROM taught JOIN sizes USING (property) JOIN pages USING (page)
  GROUP BY page ORDER BY max(property = '${REVIEWED}' AND size <= ?), min(size) DESC, arrival LIMIT 1`;

function propertiesTaught({ groups }: GroupsMessage): string[] {
  if (!groups) return [];
  const properties = [...groups.labels, ...(groups.rejected ?? [])].map(({ property }) => property);
  return isReviewed(groups) ? [...properties, REVIEWED] : properties;
}

class SqliteCheckpoints implements Checkpoints {
  constructor(private readonly db: Database) {}

  get(key: string): number {
    const row = this.db.prepare('SELECT value FROM counters WHERE key = ?').get(key) as
      { value: number } | undefined;
    return row?.value ?? 0;
  }

  set(values: Record<string, number>): void {
    this.db.prepare('REPLACE INTO counters SELECT key, value FROM json_each(?)').run(JSON.stringify(values));
  }
}

class SqliteTrainingBuffer implements TrainingBuffer {
  constructor(
    private readonly db: Database,
    private readonly counters: Checkpoints,
    private readonly capacity: number,
  ) {}

  put(message: GroupsMessage): void {
    const { db } = this;
    const page = pageKey(message.page);
    const taught = propertiesTaught(message);
    const content = taught.length ? digest(JSON.stringify(message.groups)) : null;
    transaction(db, () => {
      const held = db.prepare('SELECT version, digest FROM pages WHERE page = ?').get(page) as
        { version: string; digest: string | null } | undefined;
      if (held && compareVersions(message.version, PageVersion.parse(JSON.parse(held.version))) < 0) return;
      const changes = this.changes().total + Number(content !== (held?.digest ?? null));
      this.counters.set({ changes });
      db.prepare('DELETE FROM pages WHERE page = ?').run(page);
      db.prepare('INSERT INTO pages VALUES (?, ?, ?, ?, ?)').run(
        page,
        JSON.stringify(message.version),
        Number(isRemoval(message.version)),
        content,
        changes,
      );
      if (message.groups) {
        db.prepare('INSERT INTO messages VALUES (?, ?)').run(page, pack(message));
        db.prepare('INSERT INTO taught SELECT DISTINCT ?, value FROM json_each(?)').run(
          page,
          JSON.stringify(taught),
        );
      }
      this.#evict();
    });
    if (message.version.kind === 'suppress') db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  /** A removed page keeps its marker for good, so that a replay can't bring suppressed text back. */
  #evict(): void {
    const { held } = this.db.prepare('SELECT count(DISTINCT page) AS held FROM taught').get() as {
      held: number;
    };
    if (held > this.capacity)
      this.db.prepare(`DELETE FROM pages WHERE page = (${MOST_DISPENSABLE})`).run(this.capacity / 2);
    this.db.exec(`DELETE FROM messages WHERE page IN (
      SELECT page FROM messages CROSS JOIN pages USING (page) WHERE digest IS NULL
      ORDER BY pages.rowid DESC LIMIT -1 OFFSET ${Math.ceil(this.capacity * UNLABELLED_SHARE)})`);
    this.db.exec(`DELETE FROM pages WHERE page IN (
      SELECT page FROM pages WHERE digest IS NULL AND removed = 0 ORDER BY arrival DESC, rowid DESC LIMIT -1 OFFSET ${this.capacity})`);
  }

  sample(): Uint8Array[] {
    const rows = this.db.prepare('SELECT message FROM messages ORDER BY page').all() as {
      message: Uint8Array;
    }[];
    return rows.map(({ message }) => message);
  }

  changes(): { total: number; trained: number } {
    return { total: this.counters.get('changes'), trained: this.counters.get('trained') };
  }

  markTrained(): void {
    this.counters.set({ trained: this.changes().total });
  }

  scrub(): void {
    scrubDatabase(this.db);
  }
}

export interface LocalState {
  checkpoints: Checkpoints;
  buffer: TrainingBuffer;
  holdings: Holdings;
  close(): void;
}

export function openLocalState(path: string, bufferPages = BUFFER_PAGES): LocalState {
  const db = openDatabase(path, MIGRATIONS);
  db.exec('PRAGMA foreign_keys = ON');
  const checkpoints = new SqliteCheckpoints(db);
  return {
    checkpoints,
    buffer: new SqliteTrainingBuffer(db, checkpoints, bufferPages),
    holdings: new SqliteHoldings(db),
    close: () => db.close(),
  };
}
