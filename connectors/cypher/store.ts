import type { DirectEdge, NodeLabel, NodeOf, PageNode } from '../../schemas/graph.js';
import type { EntityKind } from '../../schemas/value.js';
import { OutageError } from '../../src/core/ports/errors.js';
import type { QueryLimits } from '../../src/core/ports/graph.js';
import type { Patch } from '../../src/graph/changes.js';
import type { StoredEvidence } from '../../src/graph/page-draft.js';
import type { Edge, Link } from './links.js';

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
}

export interface NodeReader {
  /** Those that there are, each once. Evidence is read by `evidenceAt`. */
  read<Label extends NodeLabel>(label: Label, ids: Iterable<string>): Promise<NodeOf<Label>[]>;
}

/** A transaction that changes nothing. */
export interface ReadTransaction extends Statements, NodeReader {
  /** Each page's packed prose. */
  readProse(pages: PageNode[]): Promise<(Uint8Array | undefined)[]>;
  /** The ids of the entities that have these words of a `NameLookup`, those with the shortest labels first. Some may be gone. */
  entitiesWith(words: string[], limit: number): Promise<string[]>;
}

/** A removed page has none. */
export interface PackedProse {
  page: PageNode;
  packed: Uint8Array | undefined;
}

/** What becomes of a node to which a user has added an edge, a label or a property. */
export type Held = 'stays' | 'is emptied';

/** Two canonical entities, and the id and type of the `DirectEdge`s that a property makes between them. */
export interface Triple {
  id: string;
  type: string;
  from: string;
  to: string;
}

export interface TripleEdges extends Triple {
  edges: DirectEdge[];
  /** It had some before. */
  replaces: boolean;
}

/**
 * A transaction that writes. It speaks of nodes and edges, and not in Cypher, so that each store can gather its
 * changes in the way that is quickest for it. It reads its own changes. What it is given or gives must not be altered.
 */
export interface Transaction extends NodeReader {
  /**
   * Keeps other writers from these nodes until the transaction ends, taking them in id order, and then reads them.
   * A missing node has no lock: of two writers that create it, one is repeated.
   */
  lock<Label extends NodeLabel>(label: Label, ids: Iterable<string>): Promise<NodeOf<Label>[]>;
  /** As `lock`, but creates and locks the missing nodes, as given. Only the others are read. Ids must not repeat. */
  claim<Label extends NodeLabel>(label: Label, nodes: NodeOf<Label>[]): Promise<NodeOf<Label>[]>;
  create<Label extends NodeLabel>(label: Label, nodes: NodeOf<Label>[]): Promise<void>;
  update<Label extends NodeLabel>(label: Label, patches: Patch<NodeOf<Label>>[]): Promise<void>;
  /** Deletes the nodes with the edges that factstream gave them, and nothing that a user has added. */
  drop(label: NodeLabel, ids: string[], held: Held): Promise<void>;

  /** The edges that have one of these nodes at that end, each with that end, its key and the `fields`. */
  edges<Found = Edge>(
    link: Link,
    end: 'from' | 'to',
    ids: Iterable<string>,
    fields: string[],
  ): Promise<Found[]>;
  /** The evidence whose edge leads `to` one of these nodes. */
  evidenceAt<Name extends keyof StoredEvidence>(
    link: Link,
    ids: string[],
    properties: readonly Name[],
  ): Promise<(Pick<StoredEvidence, Name | 'id'> & { to: string })[]>;
  /** Those of the nodes that no such edge leads to. */
  unlinked(link: Link, ids: string[]): Promise<string[]>;
  link(link: Link, edges: Edge[]): Promise<void>;
  /** Each change has the edge's `from`, its key, and the `properties` to set. */
  relink(link: Link, properties: string[], changes: Pick<Edge, 'from'>[]): Promise<void>;
  /** Each has the edge's `from` and its key. */
  unlink(link: Link, edges: Pick<Edge, 'from'>[]): Promise<void>;

  directEdges(triples: Triple[]): Promise<DirectEdge[]>;
  putDirectEdges(triples: TripleEdges[]): Promise<void>;
  /** Gives entities their kind as a further label, where the store has such. */
  labelKinds(entities: { id: string; was: EntityKind | null; is: EntityKind | null }[]): Promise<void>;
  /** Replaces each page's prose, or removes it. */
  putProse(prose: PackedProse[]): Promise<void>;
}

/** A transaction took more time or memory than the store allows. */
export class OverloadError extends OutageError {}

export const MOST_PATIENCE = 1024;

/** All that differs between the stores. `work` may be repeated after a conflict. */
export interface CypherStore {
  read<T>(work: (tx: ReadTransaction) => Promise<T>): Promise<T>;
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
