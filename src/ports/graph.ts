import type { Fact, PageFact } from '../../schemas/fact.js';
import type { Prose } from '../../schemas/prose.js';
import type { PageRef, PageVersion } from '../../schemas/version.js';

export interface StoredPage {
  page: PageRef;
  version: PageVersion;
  prose: Prose;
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
  facts: { active: number; retracted: number };
}

export interface GraphReader {
  /** In id order, streamed. */
  activeFacts(): AsyncIterable<Fact>;
  /** Read-only Cypher. Rows hold plain JSON, with dates as `YYYY-MM-DD`. A wrong or writing query throws `UsageError`. */
  query(cypher: string, parameters?: Record<string, unknown>): Promise<Record<string, unknown>[]>;
  counts(): Promise<GraphCounts>;
  close(): Promise<void>;
}

/** Calls may overlap. Any of them may throw `OutageError`, and may then be repeated. */
export interface Graph extends GraphReader {
  /** Writes the page whole, in one transaction, unless the graph holds a newer version. */
  writePage(write: PageWrite): Promise<WriteResult>;
  /** Up to `limit` pages, not deleted, that a model older than `epoch` read last. */
  stalePages(epoch: number, limit: number): Promise<StoredPage[]>;
}
