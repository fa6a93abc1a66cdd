import PQueue from 'p-queue';
import type { PageNode } from '../../schemas/graph.js';
import { checkReadOnly } from '../../src/graph/read-only.js';
import { OutageError, UsageError } from '../../src/core/ports/errors.js';
import type { QueryLimits } from '../../src/core/ports/graph.js';
import { SILENT, type Logger } from '../../src/core/ports/logger.js';
import { CypherGraph } from '../cypher/cypher-graph.js';
import { ANY_PAGE, disownWithoutProse } from '../cypher/identity.js';
import { rederive } from '../cypher/migration.js';
import type { CypherStore, ReadTransaction, Row, Transaction } from '../cypher/store.js';
import { ALL_PAGES } from '../cypher/stored-pages.js';
import { JOURNAL_TABLES } from './journal.js';
import { assertRoomToGrow, ladybugDatabase } from './ladybug-database.js';
import { isDiskFailure, queryError } from './ladybug-errors.js';
import { IN_MEMORY, LadybugFile } from './ladybug-file.js';
import { NAME_TABLES, type Named } from './ladybug-names.js';
import { PROSE_TABLE } from './ladybug-prose.js';
import { dropDraft } from './ladybug-rewrite.js';
import { setUp } from './ladybug-set-up.js';
import { plainRow } from './ladybug-values.js';
import { mayReadType, readsPagesAlone } from './query-needs.js';
import { openDatabase, scrubDatabase, transaction, type Database } from './sqlite.js';
import { TRIPLE_TABLE } from './waiting-triples.js';
import { WriteBehind } from './write-behind.js';

export { IN_MEMORY };

/** Those of the SQLite file beside the graph. */
export const MIGRATIONS = [PROSE_TABLE, NAME_TABLES, `${JOURNAL_TABLES}; ${TRIPLE_TABLE}`];
/** Its rows are long, and each page costs several system calls. The journal's room is given back on closing. */
const LAYOUT = 'PRAGMA page_size = 16384; PRAGMA auto_vacuum = INCREMENTAL';
const ALL_NAMES = 'MATCH (e:Entity) RETURN e.id AS id, e.label AS label, e.words AS words';
const ALL_TYPES = (): boolean => true;

/** Transactions take turns: LadybugDB allows one writer, and no checkpoint beside a reader. */
class LadybugStore implements CypherStore {
  private readonly behind: WriteBehind;
  private readonly queue = new PQueue({ concurrency: 1 });
  /** Once a write to its files has failed, LadybugDB may hang at any call. It recovers when it is next opened. */
  private diskFailure?: UsageError;

  constructor(
    private readonly file: LadybugFile,
    private readonly beside: Database,
  ) {
    this.behind = new WriteBehind(file, beside);
  }

  async open(logger: Logger): Promise<void> {
    await setUp(this, this.file);
    await this.behind.ifParted(() => this.mend(logger));
    const { prose, names } = this.behind;
    if (prose.isEmpty()) await disownWithoutProse(this);
    if (names.isEmpty()) await this.rebuildNames();
  }

  read<T>(work: (tx: ReadTransaction) => Promise<T>): Promise<T> {
    const { file, behind } = this;
    const flushFor = (cypher: string): Promise<void> =>
      readsPagesAlone(cypher) ? behind.flushPages() : behind.flush();
    return this.inTurn(() =>
      work({
        run: (cypher, parameters) => flushFor(cypher).then(() => file.connection.run(cypher, parameters)),
        each: async (cypher, parameters) => {
          if (parameters.length) await flushFor(cypher);
          return file.connection.each(cypher, parameters);
        },
        read: async (label, ids) => (await behind.begin()).read(label, ids),
        readProse: async (pages) => pages.map((page) => behind.prose.read(page)),
        entitiesWith: (words, limit) => behind.flush().then(() => behind.names.find(words, limit)),
      }),
    );
  }

  write<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.inTurn(() =>
      this.behind.write(async (tx) => {
        const result = await work(tx);
        if (tx.prose.some(({ packed }) => packed)) assertRoomToGrow(this.file.path);
        return result;
      }),
    );
  }

  async query(cypher: string, parameters: Row, limits: Required<QueryLimits>): Promise<Row[]> {
    const checked = checkReadOnly(cypher);
    return this.inTurn(async () => {
      await (readsPagesAlone(checked) ? this.behind.flushPages() : this.behind.flush(mayReadType(checked)));
      const { connection } = this.file;
      return connection.transaction('READ', async () => {
        try {
          return (await connection.runUntrusted(checked, parameters, limits)).map(plainRow);
        } catch (error) {
          throw queryError(error as Error, checked, limits.timeoutMs);
        }
      });
    });
  }

  /** Nobody else writes to it. */
  narrow(cypher: string): string {
    return cypher;
  }

  scrub(): Promise<boolean> {
    return this.inTurn(async () => {
      if (this.file.path === IN_MEMORY) return true;
      await this.behind.flush(ALL_TYPES);
      await this.rebuildNames();
      const pages = await this.file.connection.run<PageNode>(ALL_PAGES);
      transaction(this.beside, () => this.behind.prose.dropOthers(pages));
      scrubDatabase(this.beside);
      await this.file.rewrite();
      return true;
    });
  }

  /** LadybugDB's file then has all of the graph. Where there is no room for that, the journal keeps the rest. */
  async close({ flush = true } = {}): Promise<void> {
    try {
      if (flush && this.file.path !== IN_MEMORY) await this.inTurn(() => this.finish());
    } catch (error) {
      if (error !== this.diskFailure && !(error instanceof OutageError)) throw error;
    } finally {
      await this.inTurn(() => this.file.close())
        .catch((error: unknown) => {
          if (error !== this.diskFailure) throw error;
        })
        .finally(() => this.beside.close());
    }
  }

  /** One of the two files is of another time. LadybugDB's is whole but for what waited, and the log brings the prose. */
  private async mend(logger: Logger): Promise<void> {
    await this.rebuildNames();
    if (!(await this.file.connection.run(ANY_PAGE)).length) return;
    logger.warn(
      `The files ${this.file.path}* were not copied together, so the graph is to be built again from the log`,
    );
    await this.file.atOnce(
      [...this.file.connection.directTypes()].map((type) => `MATCH ()-[r:\`${type}\`]->() DELETE r`),
    );
    await rederive(this);
    await disownWithoutProse(this);
  }

  private async finish(): Promise<void> {
    await this.behind.flush(ALL_TYPES);
    this.beside.exec('PRAGMA incremental_vacuum');
  }

  private async rebuildNames(): Promise<void> {
    const entities = await this.file.connection.run<Named>(ALL_NAMES);
    transaction(this.beside, () => this.behind.names.rebuild(entities));
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.queue.add(async () => {
      if (this.diskFailure) throw this.diskFailure;
      await this.file.renew();
      return work().catch((error: unknown) => {
        if (!isDiskFailure(error)) throw error;
        throw (this.diskFailure = new UsageError(
          `Cannot write to ${this.file.path}: free some space on its disk, and start again. Nothing is lost`,
          { cause: error },
        ));
      });
    });
  }
}

/** Opens or creates the database at `path`, or `IN_MEMORY`. The caller sees to it that nobody else has it open. */
export async function openLadybugGraph(path: string, logger: Logger = SILENT): Promise<CypherGraph> {
  if (path !== IN_MEMORY) dropDraft(path);
  const database = ladybugDatabase(path);
  let beside: Database;
  try {
    database.initSync();
    beside = openDatabase(path === IN_MEMORY ? path : `${path}-prose.sqlite`, MIGRATIONS, LAYOUT);
    beside.exec('PRAGMA synchronous = FULL');
  } catch (error) {
    await database.close().catch(() => undefined);
    throw new UsageError(`cannot open the graph ${path}: ${(error as Error).message.split('\n')[0]}`);
  }
  const store = new LadybugStore(new LadybugFile(path, database, logger), beside);
  try {
    await store.open(logger);
  } catch (error) {
    await store.close({ flush: false });
    throw error;
  }
  return new CypherGraph(store);
}
