import type { NodeLabel, PageNode } from '../../schemas/graph.js';
import type { QueryLimits } from '../../src/ports/graph.js';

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

export type Transaction = Statements & ProseAccess;

/** All that differs between the stores. `work` may be repeated after a conflict. */
export interface CypherStore {
  read<T>(work: (tx: Transaction) => Promise<T>): Promise<T>;
  write<T>(work: (tx: Transaction) => Promise<T>): Promise<T>;
  /** A user's query, as `GraphReader.query` describes it. */
  query(cypher: string, parameters: Row, limits: Required<QueryLimits>): Promise<Row[]>;
  /** As `GraphEraser.scrub` describes it. */
  scrub(): Promise<boolean>;
  close(): Promise<void>;
}
