import type { Fact } from '../../schemas/fact.js';
import { QUERY_TIMEOUT_MS } from '../../src/ports/graph.js';
import type {
  EraseResult,
  FactRecord,
  QueryLimits,
  VerdictChange,
  Graph,
  GraphCounts,
  PageHead,
  PageWrite,
  StoredPage,
  WriteResult,
} from '../../src/ports/graph.js';
import { erasePage } from './erase-page.js';
import { readFactBatch, streamFacts, type FactBatch } from './export.js';
import { readRecords } from './fact-records.js';
import { setVerdicts } from './facts.js';
import type { CypherStore, Row } from './store.js';
import { findPages, readPages, readStalePages } from './stored-pages.js';
import { writePages } from './write-pages.js';

const COUNT_PAGES = 'MATCH (p:Page) WHERE p.deleted = false RETURN count(*) AS total';
const COUNT_FACTS = 'MATCH (f:Fact) RETURN f.status AS status, count(*) AS total';

/** The graph port over either store. */
export class CypherGraph implements Graph {
  constructor(private readonly store: CypherStore) {}

  writePages(writes: PageWrite[]): Promise<WriteResult[]> {
    return this.store.write((tx) => writePages(tx, writes));
  }

  stalePages(epoch: number, limit: number): Promise<StoredPage[]> {
    return this.store.read((tx) => readStalePages(tx, epoch, limit));
  }

  facts(ids: string[]): Promise<FactRecord[]> {
    return this.store.read((tx) => readRecords(tx, ids));
  }

  pages(ids: string[]): Promise<StoredPage[]> {
    return this.store.read((tx) => readPages(tx, ids));
  }

  setVerdicts(changes: VerdictChange[]): Promise<void> {
    return this.store.write((tx) => setVerdicts(tx, changes));
  }

  findPages(name: string): Promise<PageHead[]> {
    return this.store.read((tx) => findPages(tx, name));
  }

  erasePage(head: PageHead): Promise<EraseResult> {
    return this.store.write((tx) => erasePage(tx, head));
  }

  scrub(): Promise<boolean> {
    return this.store.scrub();
  }

  factsAfter(id: string): Promise<FactBatch> {
    return this.store.read((tx) => readFactBatch(tx, id));
  }

  activeFacts(): AsyncIterable<Fact> {
    return streamFacts((id) => this.factsAfter(id));
  }

  query(
    cypher: string,
    parameters: Row = {},
    { timeoutMs = QUERY_TIMEOUT_MS, maxRows = Infinity }: QueryLimits = {},
  ): Promise<Row[]> {
    return this.store.query(cypher, parameters, { timeoutMs, maxRows });
  }

  counts(): Promise<GraphCounts> {
    return this.store.read(async (tx) => {
      const [pages] = await tx.run<{ total: number }>(COUNT_PAGES);
      const facts = await tx.run<{ status: string; total: number }>(COUNT_FACTS);
      const total = (status: string): number => facts.find((row) => row.status === status)?.total ?? 0;
      return { pages: pages?.total ?? 0, facts: { active: total('active'), retracted: total('retracted') } };
    });
  }

  close(): Promise<void> {
    return this.store.close();
  }
}
