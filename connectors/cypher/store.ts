import type { NodeLabel, PageNode } from '../../schemas/graph.js';
import type { EntityKind } from '../../schemas/value.js';
import { OutageError } from '../../src/core/ports/errors.js';
import type { QueryLimits } from '../../src/core/ports/graph.js';

export type Row = Record<string, unknown>;

/** Statements are in the Cypher that both stores read. A parameter named as a property has that property's type. */
export interface Statements {
  /** Runs a statement once. It may scan. */
  run<Result = never>(cypher: string, parameters?: object): Promise<Result[]>;
  /**
   * Runs a statement for each set of parameters, and joins the results. It must reach its nodes by id, and hold
   * no `WITH`, aggregate or `LIMIT`, so that a store may run it as one batch.
   */
  each<Result = never>(cypher: string, parameters: object[]): Promise<Result[]>;
  /**
   * Keeps other writers from these nodes until the transaction ends, taking them in id order, and then reads them.
   * A missing node has no lock: of two writers that create it, one is repeated.
   */
  lock<Result>(label: NodeLabel, ids: string[], properties: string[]): Promise<Result[]>;
  /** As `lock`, but creates and locks the missing nodes, as given. Only the others are read. Ids must not repeat. */
  claim<Result>(label: NodeLabel, nodes: { id: string }[], properties: string[]): Promise<Result[]>;
}

/** A removed page has none. */
export interface PackedProse {
  page: PageNode;
  packed: Uint8Array | undefined;
}

export interface ProseAccess {
  /** Replaces each page's prose, or removes it, if the transaction commits. */
  putProse(prose: PackedProse[]): Promise<void>;
  /** Each page's packed prose. */
  readProse(pages: PageNode[]): Promise<(Uint8Array | undefined)[]>;
}

/** A store indexes each entity that `claim` creates, and each row of a statement that sets `words`, which has its `label` too. */
export interface NameAccess {
  /** The ids of the entities that have these words of a `NameLookup`, those with the shortest labels first. Some may be gone. */
  entitiesWith(words: string[], limit: number): Promise<string[]>;
}

/** What becomes of a node to which a user has added an edge, a label or a property. */
export type Held = 'stays' | 'is emptied';

export interface Transaction extends Statements, ProseAccess, NameAccess {
  /** Deletes the nodes with the edges that factstream gave them, and nothing that a user has added. */
  drop(label: NodeLabel, ids: string[], held: Held): Promise<void>;
  /** Comes before any statement that names one of these types of `DirectEdge`. */
  allowEdges(types: string[]): Promise<void>;
  /** Gives entities their kind as a further label, where the store has such. */
  labelKinds(entities: { id: string; was: EntityKind | null; is: EntityKind | null }[]): Promise<void>;
}

/** A transaction took more time or memory than the store allows. */
export class OverloadError extends OutageError {}

export const MOST_PATIENCE = 1024;

/** All that differs between the stores. `work` may be repeated after a conflict. */
export interface CypherStore {
  read<T>(work: (tx: Transaction) => Promise<T>): Promise<T>;
  /** `patience` multiplies the time that it may take. */
  write<T>(work: (tx: Transaction) => Promise<T>, patience?: number): Promise<T>;
  /** A user's query, as `GraphReader.query` describes it. */
  query(cypher: string, parameters: Row, limits: Required<QueryLimits>): Promise<Row[]>;
  /** Narrows a query to the nodes that factstream wrote, as a transaction does with each statement. */
  narrow(cypher: string): string;
  /** As `GraphEraser.scrub` describes it. */
  scrub(): Promise<boolean>;
  close(): Promise<void>;
}
