import type { Entity } from '../../schemas/entity.js';
import type { Fact } from '../../schemas/fact.js';
import type { Candidate, Encoded } from '../core/document.js';
import type { PageHead } from '../core/ports/graph.js';
import { EMPTY_KNOWLEDGE_BASE, type KnowledgeBase, type NameIndex } from '../core/ports/knowledge-base.js';
import type { Reader } from '../core/ports/reader.js';

type Awaitable<T> = T | Promise<T>;

/** A program's own knowledge base. Lookups are batched, and leave out what is unknown. Any may throw `OutageError`. */
export interface Catalog {
  /** Change it when the answers change, and `run` reads its stored pages again. */
  version: string;
  /** The ids of the things that have each name as a label or an alias, with letter case as given. */
  idsByName(names: string[]): Awaitable<Iterable<[name: string, ids: string[]]>>;
  /** Things and properties, by id. A thing's statements become training labels. */
  entities(ids: string[]): Awaitable<Entity[]>;
}

/** A candidate with no `window` is pooled with the others of the same two things and property that have none. */
export type Proposal = Pick<Candidate, 'subject' | 'property' | 'value' | 'logit'> & Partial<Candidate>;

/**
 * Gives the candidates that the decoder chooses a page's facts from, between mentions of that document. They take the
 * place of the model's, which are in `document.candidates`.
 */
export type RelationExtractor = (document: Encoded) => Awaitable<Proposal[]>;

/** All that a page states as of one version. A deleted page has no facts. */
export interface PageUpdate extends PageHead {
  facts: Fact[];
}

/**
 * Takes each update at least once, just before the graph does. Of a page's updates, the highest by `compareVersions`
 * stands. After an `OutageError` it is called again, and after any other error the page becomes a dead letter.
 */
export type Sink = (updates: PageUpdate[]) => Awaitable<void>;

/** What a program may supply in the place of factstream's own. */
export interface Plugins {
  /** It replaces `wikidata`. */
  knowledgeBase?: Catalog;
  relationExtractor?: RelationExtractor;
}

export function catalogBase(catalog: Catalog): KnowledgeBase {
  const names: NameIndex = {
    itemsByTitle: async () => new Map(),
    itemsByName: async (names) => new Map(await catalog.idsByName([...names])),
  };
  const entities: KnowledgeBase['entities'] = async (ids) =>
    new Map((await catalog.entities([...ids])).map((entity) => [entity.id, entity]));
  const identity = (): string => `catalog ${catalog.version}`;
  return {
    ...EMPTY_KNOWLEDGE_BASE,
    ...names,
    offline: names,
    entities,
    subjects: entities,
    identity,
    fingerprint: identity,
  };
}

export function withExtractor(reader: Reader, extractor?: RelationExtractor): Reader {
  if (!extractor) return reader;
  return {
    async read(model, page, options) {
      const document = await reader.read(model, page, options);
      const proposals = await extractor(document);
      return { ...document, candidates: proposals.map((one) => ({ window: -1, roles: [], ...one })) };
    },
    forget: async (page) => reader.forget?.(page),
    close: () => reader.close(),
  };
}
