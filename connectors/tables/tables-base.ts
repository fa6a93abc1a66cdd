import { createHash } from 'node:crypto';
import type { Entity, Statement } from '../../schemas/entity.js';
import type { Qualifier } from '../../schemas/value.js';
import { INSTANCE_OF, SUBCLASS_OF } from '../../src/core/classes.js';
import { digest } from '../../src/core/identity.js';
import type { KnowledgeBase, NameIndex, OwnRelations } from '../../src/core/ports/knowledge-base.js';
import { MAX_ITEMS_PER_NAME } from '../wikidata/index-file.js';
import type { OwnEntity } from './definitions.js';
import { Names } from './names.js';
import type { Tables } from './read-tables.js';

function hashOf({ entities, relations }: Tables): string {
  const hash = createHash('sha256');
  for (const one of [...entities, ...relations]) hash.update(JSON.stringify(one));
  return digest(hash.digest());
}

/**
 * A user's tables, in front of Wikidata or of an empty knowledge base. An item that is one of their entities is as if
 * merged into it: it answers with the user's id and name, and with the statements of both.
 */
export class TablesBase implements KnowledgeBase {
  readonly offline: NameIndex;
  readonly own: OwnRelations;
  readonly #byId: Map<string, OwnEntity>;
  readonly #byItem: Map<string, OwnEntity>;
  readonly #names: Names;
  readonly #hash: string;

  constructor(
    tables: Tables,
    private readonly behind: KnowledgeBase,
  ) {
    this.#byId = new Map(tables.entities.map((one) => [one.id, one]));
    this.#byItem = new Map(tables.entities.flatMap((one) => (one.item ? [[one.item, one]] : [])));
    this.#names = new Names(tables.entities);
    this.#hash = hashOf(tables);
    this.own = {
      byProperty: new Map(tables.relations.map((one) => [one.property, one])),
      wikidata: behind.fingerprint() ? behind : undefined,
    };
    this.offline = {
      itemsByTitle: (titles) => this.itemsByTitle(titles, behind.offline),
      itemsByName: (names) => this.itemsByName(names, behind.offline),
    };
  }

  /** A name in the tables outranks an article's title. */
  async itemsByTitle(
    titles: Iterable<string>,
    behind: NameIndex = this.behind,
  ): Promise<Map<string, string | undefined>> {
    const all = [...titles];
    const found = await behind.itemsByTitle(all.filter((title) => !this.#names.exactly(title).length));
    for (const title of all) {
      const [one, rival] = this.#names.exactly(title);
      if (one && !rival) found.set(title, one.id);
    }
    return found;
  }

  async itemsByName(
    names: Iterable<string>,
    behind: NameIndex = this.behind,
  ): Promise<Map<string, string[]>> {
    const all = [...names];
    const items = await behind.itemsByName(all.filter((name) => !this.#names.exactly(name).length));
    return new Map(
      all.flatMap((name) => {
        const exact = this.#names.exactly(name);
        const own = (exact.length ? exact : this.#names.loosely(name)).map(({ id }) => id);
        const ids = new Set([...own, ...(items.get(name) ?? []).map((id) => this.#byItem.get(id)?.id ?? id)]);
        return ids.size ? [[name, [...ids].slice(0, MAX_ITEMS_PER_NAME)]] : [];
      }),
    );
  }

  entities(ids: Iterable<string>): Promise<Map<string, Entity>> {
    return this.#merged([...ids], (items) => this.behind.entities(items));
  }

  subjects(ids: Iterable<string>, asOf?: string): Promise<Map<string, Entity>> {
    return this.#merged([...ids], (items) => this.behind.subjects(items, asOf));
  }

  articles(types: string[]): AsyncIterable<Entity[]> {
    return this.behind.articles(types);
  }

  expire(what: Parameters<KnowledgeBase['expire']>[0]): void {
    this.behind.expire(what);
  }

  fingerprint(): string {
    return `tables ${this.#hash} ${this.behind.fingerprint() ?? 'alone'}`;
  }

  identity(): string {
    return `tables ${this.#hash} ${this.behind.identity() ?? 'alone'}`;
  }

  /** What lies behind it is closed by whoever opened that. */
  async close(): Promise<void> {}

  async #merged(ids: string[], lookUp: KnowledgeBase['entities']): Promise<Map<string, Entity>> {
    const itemOf = (id: string): string | undefined => (this.#byId.has(id) ? this.#byId.get(id)?.item : id);
    // A Wikibase refuses a whole request for one id that is not of its form.
    const items = await lookUp(new Set(ids.flatMap((id) => itemOf(id)?.match(/^[PQ]\d+$/)?.[0] ?? [])));
    return new Map(
      ids.flatMap((id): [string, Entity][] => {
        const item = items.get(itemOf(id) ?? '');
        const own = this.#byId.get(id) ?? this.#byItem.get(id) ?? this.#byItem.get(item?.id ?? '');
        if (!item) return own ? [[id, own]] : [];
        const statements = item.statements.map((statement) => this.#inOwnIds(statement));
        if (!own) return [[id, { ...item, statements }]];
        const aliases = [...own.aliases, ...(item.label ? [item.label] : []), ...item.aliases];
        return [[id, { ...item, ...own, aliases, statements: [...own.statements, ...statements] }]];
      }),
    );
  }

  /** Classes keep Wikidata's ids, which its constraints name. */
  #inOwnIds(statement: Statement): Statement {
    if (statement.property === INSTANCE_OF || statement.property === SUBCLASS_OF) return statement;
    const renamed = <T extends Qualifier>(one: T): T => {
      const own = one.value.type === 'entity' && this.#byItem.get(one.value.id);
      return own ? { ...one, value: { type: 'entity', id: own.id } } : one;
    };
    return { ...renamed(statement), qualifiers: statement.qualifiers.map(renamed) };
  }
}
