import type { Entity } from '../../schemas/entity.js';

/** Lookups are batched, and leave what is unknown out of their answer. Any may throw `OutageError`. */
export interface KnowledgeBase {
  /** Items and properties, by id. */
  entities(ids: Iterable<string>): Promise<Map<string, Entity>>;
  /** The id of the item whose article has each title. */
  itemsByTitle(titles: Iterable<string>): Promise<Map<string, string>>;
  /** The ids of up to ten items that have each name as a label or an alias, with letter case as given. */
  itemsByName(names: Iterable<string>): Promise<Map<string, string[]>>;
  /** Changes whenever the answers may have. */
  fingerprint(): string | undefined;
  close(): Promise<void>;
}

export const EMPTY_KNOWLEDGE_BASE: KnowledgeBase = {
  entities: async () => new Map(),
  itemsByTitle: async () => new Map(),
  itemsByName: async () => new Map(),
  fingerprint: () => undefined,
  close: async () => undefined,
};
