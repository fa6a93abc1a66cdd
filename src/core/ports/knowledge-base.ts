import type { Kind } from '../../../schemas/encoder.js';
import type { Entity } from '../../../schemas/entity.js';

export interface NameIndex {
  /**
   * The id of the item whose article has each title, or to which the title redirects. A title maps to `undefined`
   * where its page is known to have no item, so that no namesake is taken for it.
   */
  itemsByTitle(titles: Iterable<string>): Promise<Map<string, string | undefined>>;
  /** The ids of up to ten items that have each name as a label or an alias, with letter case as given. */
  itemsByName(names: Iterable<string>): Promise<Map<string, string[]>>;
}

/** One of the user's own relations. What is left out is learned. */
export interface Relation {
  id: string;
  /** Its id in statements and in the model: the Wikidata property that it equals, or else its own. */
  property: string;
  label?: string;
  subject?: Kind;
  value?: Kind;
  single?: boolean;
  symmetric?: boolean;
  /** How many of its triples the tables hold. */
  known: number;
}

export interface OwnRelations {
  byProperty: ReadonlyMap<string, Relation>;
  /** Absent where the tables stand alone. Properties are asked of it, since a user's entity may have such an id as `P17`. */
  wikidata?: Pick<KnowledgeBase, 'entities'>;
}

/** Lookups are batched, and leave what is unknown out of their answer. Any may throw `OutageError`. */
export interface KnowledgeBase extends NameIndex {
  /** Items and properties, by id. The id of an item that was merged gives the item that it became. */
  entities(ids: Iterable<string>): Promise<Map<string, Entity>>;
  /**
   * Items whose statements will label a page. Where they can change, they are no older than the ISO time `asOf`,
   * and their statements name no merged item.
   */
  subjects(ids: Iterable<string>, asOf?: string): Promise<Map<string, Entity>>;
  /** The names that can be looked up without a request: those of a dump. */
  readonly offline: NameIndex;
  /** Present where the user's tables are part of it. */
  readonly own?: OwnRelations;
  /** Items with an article, in batches: at least all those that are of one of these types, or of a subclass. */
  articles(types: string[]): AsyncIterable<Entity[]>;
  /** Says that what a live Wikibase answered for these has changed. */
  expire(what: { id?: string; titles?: string[] }): void;
  /** Changes whenever the answers may have, other than by a live Wikibase's own edits. */
  fingerprint(): string | undefined;
  /** Tells knowledge bases apart, wherever each is kept. It may take long, once. */
  identity(): string | undefined;
  close(): Promise<void>;
}

const NO_NAMES: NameIndex = { itemsByTitle: async () => new Map(), itemsByName: async () => new Map() };

export const EMPTY_KNOWLEDGE_BASE: KnowledgeBase = {
  ...NO_NAMES,
  entities: async () => new Map(),
  subjects: async () => new Map(),
  offline: NO_NAMES,
  articles: async function* () {},
  expire: () => undefined,
  fingerprint: () => undefined,
  identity: () => undefined,
  close: async () => undefined,
};
