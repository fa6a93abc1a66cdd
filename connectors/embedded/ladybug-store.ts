import type { Database } from '@ladybugdb/core';
import { differenceBy } from 'es-toolkit/array/differenceBy';
import PQueue from 'p-queue';
import type { NodeLabel, PageNode } from '../../schemas/graph.js';
import { checkReadOnly } from '../../src/graph/read-only.js';
import { UsageError } from '../../src/core/ports/errors.js';
import type { QueryLimits } from '../../src/core/ports/graph.js';
import { SILENT, type Logger } from '../../src/core/ports/logger.js';
import { CypherGraph } from '../cypher/cypher-graph.js';
import { disownWithoutProse } from '../cypher/identity.js';
import type { CypherStore, Row, Transaction } from '../cypher/store.js';
import { allPages } from '../cypher/stored-pages.js';
import { CheckpointClock } from './ladybug-checkpoints.js';
import { Compactor } from './ladybug-compactor.js';
import { LadybugConnection } from './ladybug-connection.js';
import { assertRoomToGrow, ladybugDatabase } from './ladybug-database.js';
import { queryError } from './ladybug-errors.js';
import { NAME_TABLES, NameIndex, type Named, type Renamed } from './ladybug-names.js';
import { PROSE_TABLE, ProseFile } from './ladybug-prose.js';
import { dropDraft, rewriteDatabase } from './ladybug-rewrite.js';
import { directTable } from './ladybug-schema.js';
import { setUp } from './ladybug-set-up.js';
import { plainRow } from './ladybug-values.js';
import { openDatabase } from './sqlite.js';

/** A connection frees no prepared statement, and keeps plans that suited the tables while they were small. */
const TRANSACTIONS_PER_CONNECTION = 50;
export const IN_MEMORY = ':memory:';
const BEGIN_WRITE = 'BEGIN TRANSACTION';
const ALL_NAMES = 'MATCH (e:Entity) RETURN e.id AS id, e.label AS label, e.words AS words';

/** Transactions take turns: LadybugDB allows one writer, and no checkpoint beside a reader. */
class LadybugStore implements CypherStore {
  private connection: LadybugConnection;
  private transactions = 0;
  /** Those that are known to have a table. */
  private readonly edgeTypes = new Set<string>();
  private readonly checkpoints: CheckpointClock;
  private readonly compactor?: Compactor;
  private readonly queue = new PQueue({ concurrency: 1 });
  /** Once a write to its files has failed, LadybugDB may hang at any call. It recovers when it is next opened. */
  private diskFailure?: UsageError;

  constructor(
    private readonly path: string,
    private database: Database,
    private readonly prose: ProseFile,
    private readonly names: NameIndex,
    logger: Logger,
  ) {
    this.connection = new LadybugConnection(database);
    this.checkpoints = new CheckpointClock(path);
    if (path !== IN_MEMORY) this.compactor = new Compactor(path, logger);
  }

  read<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.transaction('BEGIN TRANSACTION READ ONLY', work);
  }

  write<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.transaction(BEGIN_WRITE, work);
  }

  async query(cypher: string, parameters: Row, limits: Required<QueryLimits>): Promise<Row[]> {
    const checked = checkReadOnly(cypher);
    return this.read(async () => {
      try {
        return (await this.connection.runUntrusted(checked, parameters, limits)).map(plainRow);
      } catch (error) {
        throw queryError(error as Error, checked, limits.timeoutMs);
      }
    });
  }

  /** Nobody else writes to it. */
  narrow(cypher: string): string {
    return cypher;
  }

  scrub(): Promise<boolean> {
    return this.inTurn(async () => {
      if (this.path === IN_MEMORY) return true;
      this.names.rebuild(await this.connection.run(ALL_NAMES));
      this.prose.scrub(await allPages(this.connection));
      await this.rewrite();
      return true;
    });
  }

  async close(): Promise<void> {
    try {
      await this.inTurn(async () => {
        await this.connection.close();
        await this.database.close();
      });
    } catch (error) {
      if (error !== this.diskFailure) throw error;
    } finally {
      this.prose.close();
    }
  }

  private async rewrite(): Promise<void> {
    await this.connection.close();
    await this.database.close();
    try {
      await rewriteDatabase(this.path);
    } finally {
      this.database = ladybugDatabase(this.path);
      this.connection = new LadybugConnection(this.database);
    }
  }

  private async checkpoint(): Promise<void> {
    await this.connection.run('CHECKPOINT');
    await this.compactor?.compactIfDue(this.connection, () => this.rewrite());
  }

  private transaction<T>(begin: string, work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      if (++this.transactions % TRANSACTIONS_PER_CONNECTION === 0) {
        await this.connection.close();
        this.connection = new LadybugConnection(this.database);
      }
      if (begin === BEGIN_WRITE && this.checkpoints.dueBeforeWrite()) await this.checkpoint();
      await this.connection.run(begin);
      try {
        const written: PageNode[] = [];
        const renamed: Renamed = new Map();
        const result = await work(this.transactionOf(written, renamed));
        this.names.add(renamed);
        this.connection.commit();
        this.names.dropOthers(renamed);
        this.prose.dropOthers(written);
        return result;
      } catch (error) {
        this.edgeTypes.clear();
        // After most errors LadybugDB has rolled back already, and says so by throwing.
        if (!isDiskFailure(error)) await this.connection.run('ROLLBACK').catch(() => undefined);
        throw error;
      }
    });
  }

  private transactionOf(written: PageNode[], renamed: Renamed): Transaction {
    const rename = (entities: object[]): void =>
      (entities as Named[]).forEach((one) => renamed.set(one.id, one));
    const each: Transaction['each'] = (cypher, parameters) => {
      this.checkpoints.count(cypher, parameters.length);
      if (cypher.includes('.words = $words')) rename(parameters);
      return this.connection.each(cypher, parameters);
    };
    return {
      run: (cypher, parameters) => this.connection.run(cypher, parameters),
      each,
      lock: (label, ids, properties) => this.connection.lock(label, ids, properties),
      claim: async <Node>(label: NodeLabel, nodes: { id: string }[], properties: string[]) => {
        const stored = await this.connection.claim<Node & { id: string }>(label, nodes, properties);
        if (label === 'Entity') rename(differenceBy(nodes, stored, ({ id }) => id));
        return stored;
      },
      entitiesWith: async (words, limit) => this.names.find(words, limit),
      drop: async (label, ids) => {
        if (label === 'Entity') for (const id of ids) renamed.set(id, undefined);
        await each(
          `MATCH (n:${label} {id: $id}) DETACH DELETE n`,
          ids.map((id) => ({ id })),
        );
      },
      allowEdges: async (types) => {
        for (const type of types.filter((one) => !this.edgeTypes.has(one))) {
          await this.connection.run(directTable(type));
          this.edgeTypes.add(type);
        }
      },
      labelKinds: async () => undefined,
      putProse: async (prose) => {
        assertRoomToGrow(this.path);
        this.prose.add(prose);
        for (const { page } of prose) written.push(page);
      },
      readProse: async (pages) => pages.map((page) => this.prose.read(page)),
    };
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.queue.add(async () => {
      if (this.diskFailure) throw this.diskFailure;
      return work().catch((error: unknown) => {
        if (!isDiskFailure(error)) throw error;
        throw (this.diskFailure = new UsageError(
          `Cannot write to ${this.path}: free some space on its disk, and start again. Nothing is lost`,
          { cause: error },
        ));
      });
    });
  }
}

/** LadybugDB does not tell a full disk from other failures: after a short write it gives a stale `errno`. */
function isDiskFailure(error: unknown): boolean {
  return !(error instanceof UsageError) && /IO exception: Cannot write|No space left/.test(String(error));
}

/** Opens or creates the database at `path`, or `IN_MEMORY`. The caller sees to it that nobody else has it open. */
export async function openLadybugGraph(path: string, logger: Logger = SILENT): Promise<CypherGraph> {
  if (path !== IN_MEMORY) dropDraft(path);
  const database = ladybugDatabase(path);
  let prose: ProseFile, names: NameIndex;
  try {
    await database.init();
    const beside = openDatabase(path === IN_MEMORY ? path : `${path}-prose.sqlite`, [
      PROSE_TABLE,
      NAME_TABLES,
    ]);
    beside.exec('PRAGMA synchronous = FULL');
    [prose, names] = [new ProseFile(beside), new NameIndex(beside)];
  } catch (error) {
    await database.close().catch(() => undefined);
    throw new UsageError(`cannot open the graph ${path}: ${(error as Error).message.split('\n')[0]}`);
  }
  const store = new LadybugStore(path, database, prose, names, logger);
  try {
    await setUp(store, path);
    if (prose.isEmpty()) await store.write(disownWithoutProse);
    if (names.isEmpty()) names.rebuild(await store.read((tx) => tx.run(ALL_NAMES)));
  } catch (error) {
    await store.close();
    throw error;
  }
  return new CypherGraph(store);
}
