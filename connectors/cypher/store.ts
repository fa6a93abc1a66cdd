import type { NodeLabel, PageNode } from '../../schemas/graph.js';
import type { Prose } from '../../schemas/prose.js';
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
   * Keeps other writers from these nodes until the transaction ends. A store may create a missing node, with only
   * its id, to have something to lock: the caller must then fill it in.
   */
  lock(label: NodeLabel, ids: Iterable<string>): Promise<void>;
}

export interface ProseAccess {
  /** Replaces the page's prose, or removes it, if the transaction commits. */
  putProse(page: PageNode, prose: Prose | undefined): Promise<void>;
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
