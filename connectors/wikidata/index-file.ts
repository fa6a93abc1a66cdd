import { DatabaseSync } from '@photostructure/sqlite';
import type { Entity } from '../../schemas/entity.js';
import { at } from '../../src/core/lists.js';
import type { KnowledgeBase, NameIndex } from '../../src/core/ports/knowledge-base.js';
import { composed } from '../../src/core/unicode.js';
import type { Database } from '../embedded/sqlite.js';
import { identityOf } from './index-identity.js';
import { lookUpOf, type LookUp } from './look-up.js';

export const MAX_ITEMS_PER_NAME = 10;
const ARTICLES_AT_ONCE = 500;
/** The `user_version` from which entities have their `deprecated` and `unread`. */
const WHOLE_ITEMS = 2;

/** `names.rank` puts the likelier meanings of a name first: labels before aliases, articles before bare items. */
const TABLES = `
   CREATE TABLE entities (id TEXT PRIMARY KEY, title TEXT, json TEXT NOT NULL);
   CREATE TABLE names (name TEXT NOT NULL, rank INTEGER NOT NULL, item INTEGER NOT NULL);
   CREATE TABLE dump (fingerprint TEXT NOT NULL)`;

/** Writes a new index to `path`, which nobody else may open until it is complete. */
export async function writeIndex(
  path: string,
  entities: AsyncIterable<Entity>,
  fingerprint: string,
): Promise<void> {
  const db = new DatabaseSync(path);
  try {
    // No write-ahead log: the index must be one file to be renamed, and a failed build is thrown away whole.
    db.exec(`PRAGMA journal_mode = MEMORY; PRAGMA cache_size = -65536; BEGIN; ${TABLES}`);
    db.exec(`PRAGMA user_version = ${WHOLE_ITEMS}`);
    const addEntity = db.prepare('INSERT OR IGNORE INTO entities VALUES (?, ?, ?)');
    const addName = db.prepare('INSERT INTO names VALUES (?, ?, ?)');
    for await (const entity of entities) {
      const { id, label, aliases, title } = entity;
      const { changes } = addEntity.run(
        id,
        title === undefined ? null : composed(title),
        JSON.stringify(entity),
      );
      if (!changes || !id.startsWith('Q')) continue;
      for (const name of label === undefined ? aliases : [label, ...aliases]) {
        addName.run(composed(name), (name === label ? 0 : 2) + (title ? 0 : 1), Number(id.slice(1)));
      }
    }
    db.prepare('INSERT INTO dump VALUES (?)').run(fingerprint);
    db.exec(`CREATE INDEX entities_by_title ON entities (title, id) WHERE title IS NOT NULL;
             CREATE INDEX names_by_name ON names (name, rank, item);
             COMMIT`);
  } finally {
    db.close();
  }
}

export class DumpIndex implements KnowledgeBase {
  readonly offline: NameIndex = this;
  readonly #entities: LookUp<Entity>;
  readonly #titles: LookUp<string>;
  readonly #names: LookUp<string[]>;

  constructor(private readonly db: Database) {
    this.#entities = lookUpOf(
      db,
      'SELECT json FROM entities WHERE id = wanted.value',
      (json) => JSON.parse(json) as Entity,
    );
    this.#titles = lookUpOf(
      db,
      'SELECT id FROM entities WHERE title = wanted.value ORDER BY id LIMIT 1',
      (id) => id,
    );
    this.#names = lookUpOf(
      db,
      `SELECT group_concat('Q' || item, ' ' ORDER BY rank, item) FROM
         (SELECT rank, item FROM names WHERE name = wanted.value ORDER BY rank, item LIMIT ${MAX_ITEMS_PER_NAME})`,
      (ids) => [...new Set(ids.split(' '))],
    );
  }

  /** Identifies the dump that the index was built from. */
  fingerprint(): string | undefined {
    return (this.db.prepare('SELECT fingerprint FROM dump').get() as { fingerprint: string } | undefined)
      ?.fingerprint;
  }

  identity(): string {
    return identityOf(this.db, this.fingerprint() ?? '');
  }

  get path(): string {
    return this.db.location() ?? '';
  }

  get hasWholeItems(): boolean {
    return (
      (this.db.prepare('PRAGMA user_version').get() as { user_version: number }).user_version >= WHOLE_ITEMS
    );
  }

  async entities(ids: Iterable<string>): Promise<Map<string, Entity>> {
    return this.#entities(ids);
  }

  subjects(ids: Iterable<string>): Promise<Map<string, Entity>> {
    return this.entities(ids);
  }

  async itemsByTitle(titles: Iterable<string>): Promise<Map<string, string>> {
    return this.#titles(titles);
  }

  async itemsByName(names: Iterable<string>): Promise<Map<string, string[]>> {
    return this.#names(names);
  }

  async *articles(): AsyncGenerator<Entity[]> {
    const next = this.db.prepare(
      `SELECT rowid, json FROM entities WHERE rowid > ? AND title IS NOT NULL ORDER BY rowid LIMIT ${ARTICLES_AT_ONCE}`,
    );
    for (let after = 0; ;) {
      const rows = next.all(after) as { rowid: number; json: string }[];
      if (!rows.length) return;
      yield rows.map(({ json }) => JSON.parse(json) as Entity);
      after = at(rows, rows.length - 1).rowid;
    }
  }

  expire(): void {}

  async close(): Promise<void> {
    if (this.db.isOpen) this.db.close();
  }
}
