import type { Fact } from '../../schemas/fact.js';
import type { GraphIdentity } from '../../schemas/graph.js';
import type { JoinChange } from '../../schemas/join.js';
import { QUERY_TIMEOUT_MS } from '../../src/core/ports/graph.js';
import type {
  EraseResult,
  FactRecord,
  QueryLimits,
  VerdictChange,
  Graph,
  GraphCounts,
  GraphState,
  PageHead,
  PageWrite,
  StalePage,
  StoredPage,
  WriteResult,
} from '../../src/core/ports/graph.js';
import type { FactGroup, NamedNode, NameLookup } from '../../src/core/ports/graph-search.js';
import { readCounts } from './counts.js';
import { writeDirectEdges } from './direct-edges.js';
import { erasePage } from './erase-page.js';
import { readFactBatch, streamFacts, type FactBatch } from './export.js';
import { readRecords } from './fact-records.js';
import { setVerdicts } from './facts.js';
import { markBuilt, readIdentity, readState, replaceIdentity } from './identity.js';
import { writeJoins } from './joins.js';
import { readEntitiesNamed, readFactGroups, readSurestFacts } from './search.js';
import type { CypherStore, Row } from './store.js';
import { findPages, readPages, readStalePages } from './stored-pages.js';
import { WriteLoad } from './write-load.js';
import { writePages } from './write-pages.js';

/** A purge is one page, and is not tried again by itself. */
const PURGE_PATIENCE = 16;

/** The graph port over either store. */
export class CypherGraph implements Graph {
  readonly #load = new WriteLoad();
  #bound?: GraphIdentity;

  constructor(private readonly store: CypherStore) {}

  writePages(writes: PageWrite[]): Promise<WriteResult[]> {
    return this.#load.write(writes, (part, patience) =>
      this.store.write(async (tx) => {
        const { generation } = await readIdentity(tx, this.#bound);
        return writePages(tx, part, generation);
      }, patience),
    );
  }

  stalePages(epoch: number, limit: number): Promise<StalePage[]> {
    return this.store.read(async (tx) => {
      const { generation } = await readIdentity(tx, this.#bound);
      return readStalePages(tx, { epoch, generation }, limit);
    });
  }

  state(): Promise<GraphState> {
    return this.store.read(readState);
  }

  async bind(before: GraphIdentity, after: GraphIdentity): Promise<boolean> {
    const isReplaced = await this.store.write((tx) => replaceIdentity(tx, before, after));
    if (isReplaced) this.#bound = after;
    return isReplaced;
  }

  markBuilt(built: number): Promise<void> {
    return this.store.write((tx) => markBuilt(tx, built, this.#bound));
  }

  facts(ids: string[]): Promise<FactRecord[]> {
    return this.store.read((tx) => readRecords(tx, ids));
  }

  pages(ids: string[]): Promise<StoredPage[]> {
    return this.store.read((tx) => readPages(tx, ids));
  }

  entitiesNamed(lookup: NameLookup): Promise<NamedNode[]> {
    return this.store.read((tx) => readEntitiesNamed(tx, lookup));
  }

  factGroups(things: Pick<NamedNode, 'canonical' | 'joined'>[]): Promise<FactGroup[]> {
    return this.store.read((tx) => readFactGroups(tx, things));
  }

  surestFacts(group: Pick<FactGroup, 'entity' | 'property'>): Promise<string[]> {
    return this.store.read((tx) => readSurestFacts(tx, group));
  }

  setVerdicts(changes: VerdictChange[]): Promise<void> {
    return this.store.write((tx) => setVerdicts(tx, changes));
  }

  setJoins(changes: JoinChange[]): Promise<void> {
    return this.store.write(async (tx) =>
      writeDirectEdges(tx, [], await writeJoins(tx, (joins) => joins.rule(changes))),
    );
  }

  findPages(name: string): Promise<PageHead[]> {
    return this.store.read((tx) => findPages(tx, name));
  }

  erasePage(head: PageHead): Promise<EraseResult> {
    return this.store.write((tx) => erasePage(tx, head), PURGE_PATIENCE);
  }

  scrub(): Promise<boolean> {
    return this.store.scrub();
  }

  factsAfter(id: string): Promise<FactBatch> {
    return this.store.read((tx) => readFactBatch(tx, id));
  }

  activeFacts(including?: { rejected?: boolean }): AsyncIterable<Fact> {
    return streamFacts((id) => this.factsAfter(id), including);
  }

  query(
    cypher: string,
    parameters: Row = {},
    { timeoutMs = QUERY_TIMEOUT_MS, maxRows = Infinity }: QueryLimits = {},
  ): Promise<Row[]> {
    return this.store.query(cypher, parameters, { timeoutMs, maxRows });
  }

  select(cypher: string, parameters?: Row): Promise<Row[]> {
    return this.query(this.store.narrow(cypher), parameters);
  }

  counts(): Promise<GraphCounts> {
    return this.store.read(readCounts);
  }

  close(): Promise<void> {
    return this.store.close();
  }
}
