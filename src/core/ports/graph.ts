import type { Evidence, Fact, Mark, PageFact } from '../../../schemas/fact.js';
import type { EvidenceNode, FactNode, GraphIdentity } from '../../../schemas/graph.js';
import type { JoinChange } from '../../../schemas/join.js';
import type { Verdict } from '../../../schemas/verdict.js';
import type { Prose } from '../../../schemas/prose.js';
import type { PageRef, PageVersion } from '../../../schemas/version.js';
import type { GraphSearcher } from './graph-search.js';

export interface PageHead {
  page: PageRef;
  version: PageVersion;
}

export interface StoredPage extends PageHead {
  prose: Prose;
}

export interface StalePage extends StoredPage {
  /** It was read with another knowledge base or log, so its training labels are stale too. */
  needsLabels?: true;
}

/** A page's whole state. A deleted or suppressed page has no prose and no facts. */
export interface PageWrite {
  page: PageRef;
  version: PageVersion;
  prose?: Prose;
  facts: PageFact[];
}

export interface WriteResult {
  /** False if the graph holds a newer version. An equal version is written again. */
  written: boolean;
  /** The ids of the facts that became active, and that ceased to be. */
  added: string[];
  retracted: string[];
}

export interface GraphCounts {
  /** Pages that are not deleted. */
  pages: number;
  /** `rejected` says how many of the active ones are. */
  facts: { active: number; rejected: number; retracted: number };
}

export interface GraphState {
  identity: GraphIdentity;
  /** It has no page, not even a deleted one. */
  isEmpty: boolean;
  /** The highest that any page has, or 0 if that page is of an earlier generation. */
  epoch: number;
}

export interface QueryLimits {
  timeoutMs?: number;
  /** Later rows are not read. */
  maxRows?: number;
}

export const QUERY_TIMEOUT_MS = 60_000;

export interface GraphReader {
  /** In id order, streamed. Rejected ones come only if they are asked for. */
  activeFacts(including?: { rejected?: boolean }): AsyncIterable<Fact>;
  /** Read-only Cypher. Rows hold plain JSON, with dates as `YYYY-MM-DD`. A wrong or writing query throws `UsageError`. */
  query(
    cypher: string,
    parameters?: Record<string, unknown>,
    limits?: QueryLimits,
  ): Promise<Record<string, unknown>[]>;
  counts(): Promise<GraphCounts>;
  close(): Promise<void>;
}

export interface EvidenceRecord
  extends
    Evidence,
    Pick<Fact, 'inferred'>,
    Pick<EvidenceNode, 'model' | 'confidence' | 'live' | 'removedReason'>,
    Pick<EvidenceNode, `${'added' | 'removed'}${'At' | 'By' | 'Timestamp'}`> {
  /** The id of its `Page` node. */
  page: string;
  marks: Mark[];
  /** Its document's date. */
  writtenOn?: string;
}

/** A fact with all its evidence, the oldest first. A retracted one has the confidence that it had. */
export interface FactRecord extends Omit<Fact, 'evidence'>, Pick<FactNode, 'status'> {
  evidence: EvidenceRecord[];
}

export interface VerdictChange {
  id: string;
  verdict: Verdict | null;
}

/** What people who explore and review need of a graph, also beside the process that writes it. */
export interface GraphBrowser extends GraphReader, GraphSearcher {
  /** As `query`, for factstream's own Cypher: a label matches none of the nodes that a user has added. */
  select(cypher: string, parameters?: Record<string, unknown>): Promise<Record<string, unknown>[]>;
  state(): Promise<GraphState>;
  /** In the order asked, less those that it lacks. */
  facts(ids: string[]): Promise<FactRecord[]>;
  /** By the ids of their nodes, less those that are deleted. */
  pages(ids: string[]): Promise<StoredPage[]>;
  setVerdicts(changes: VerdictChange[]): Promise<void>;
  /** They hold also for entities that come later. */
  setJoins(changes: JoinChange[]): Promise<void>;
}

export interface EraseResult {
  /** False if a newer revision stands. */
  current: boolean;
  /** How many nodes left the graph. */
  evidence: number;
  facts: number;
}

/** What a purge needs of a graph, also beside the process that writes it. */
export interface GraphEraser extends Pick<GraphBrowser, 'state'> {
  /** The pages, removed ones too, whose `source:pageId` or title is `name`. */
  findPages(name: string): Promise<PageHead[]>;
  /** Suppresses that version, then deletes the page's retired evidence, and the facts that had no other. */
  erasePage(head: PageHead): Promise<EraseResult>;
  /** Rids the store's files of all that was deleted. False where the store has no way to. */
  scrub(): Promise<boolean>;
}

/** Calls may overlap. Any of them may throw `OutageError`, and may then be repeated. */
export interface Graph extends GraphBrowser, GraphEraser {
  /**
   * Writes each page whole, unless the graph holds a newer version, and all in one transaction if the store can take
   * it. A page may come several times: results and graph are as if each write had come alone, in turn.
   */
  writePages(writes: PageWrite[]): Promise<WriteResult[]>;
  /** Up to `limit` pages, not deleted, that were last read by a model older than `epoch`, or in an earlier generation. */
  stalePages(epoch: number, limit: number): Promise<StalePage[]>;
  /**
   * Gives the graph the identity `after`, unless it has another than `before` by now. From then on, the methods of
   * this interface throw `UsageError` once another process has changed more of it than `built`.
   */
  bind(before: GraphIdentity, after: GraphIdentity): Promise<boolean>;
  /** Raises the identity's `built`. */
  markBuilt(built: number): Promise<void>;
}

/** What a command may do beside the process that writes the graph. */
export type SharedGraph = GraphBrowser & GraphEraser & Pick<Graph, 'writePages'>;
