import type { Entity } from '../../schemas/entity.js';
import { at } from '../../src/core/lists.js';
import type { KnowledgeBase, NameIndex } from '../../src/core/ports/knowledge-base.js';
import type { Database } from '../embedded/sqlite.js';
import { identityOf } from './index-identity.js';
import { lookUpOf, type LookUp } from './look-up.js';

export const MAX_ITEMS_PER_NAME = 10;
const ARTICLES_AT_ONCE = 500;
/** The `user_version` from which entities have their `deprecated` and `unread`. */
export const WHOLE_ITEMS = 2;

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
