import { Database } from '@ladybugdb/core';
import type { PageNode } from '../../schemas/graph.js';
import { checkReadOnly, refusal } from '../../src/graph/read-only.js';
import { UsageError } from '../../src/ports/errors.js';
import { CypherGraph } from '../cypher/cypher-graph.js';
import { hasGraph, markFormat } from '../cypher/format.js';
import type { CypherStore, Row, Transaction } from '../cypher/store.js';
import { LadybugConnection } from './ladybug-connection.js';
import { ProseFile } from './ladybug-prose.js';
import { META_TABLE, TABLES } from './ladybug-schema.js';
import { plainRow } from './ladybug-values.js';

/** Left alone, LadybugDB takes 80% of the memory for its pool and reserves 8 TiB of address space. */
const BUFFER_POOL_BYTES = 512 * 2 ** 20;
const MAX_DATABASE_BYTES = 64 * 2 ** 30;
/** Until a checkpoint, updates hold ten times their size in the log in the pool, and more outside it. */
const CHECKPOINT_AT_LOG_BYTES = 4 * 2 ** 20;
/** Each column that a write updates also holds about 26 KiB until a checkpoint, however little it adds to the log. */
const WRITES_PER_CHECKPOINT = 500;
/** A connection frees no prepared statement, and keeps plans that suited the tables while they were small. */
const TRANSACTIONS_PER_CONNECTION = 50;
/** Writes wait behind a user's query, so none may run for ever. */
export const QUERY_TIMEOUT_MS = 60_000;
export const IN_MEMORY = ':memory:';
const BEGIN_WRITE = 'BEGIN TRANSACTION';

/** Transactions take turns: LadybugDB allows one writer, and no checkpoint beside a reader. */
class LadybugStore implements CypherStore {
  private connection: LadybugConnection;
  private transactions = 0;
  private writes = 0;
  private lastTurn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly prose: ProseFile,
  ) {
    this.connection = new LadybugConnection(database);
  }

  read<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.transaction('BEGIN TRANSACTION READ ONLY', work);
  }

  write<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.transaction(BEGIN_WRITE, work);
  }

  async query(cypher: string, parameters: Row): Promise<Row[]> {
    const checked = checkReadOnly(cypher);
    return this.read(async () => {
      try {
        return (await this.connection.runUntrusted(checked, parameters, QUERY_TIMEOUT_MS)).map(plainRow);
      } catch (error) {
        throw queryError(error as Error);
      }
    });
  }

  close(): Promise<void> {
    return this.inTurn(async () => {
      await this.connection.close();
      await this.database.close();
      this.prose.close();
    });
  }

  private transaction<T>(begin: string, work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      if (++this.transactions % TRANSACTIONS_PER_CONNECTION === 0) {
        await this.connection.close();
        this.connection = new LadybugConnection(this.database);
      }
      if (begin === BEGIN_WRITE && ++this.writes % WRITES_PER_CHECKPOINT === 0)
        await this.connection.run('CHECKPOINT');
      await this.connection.run(begin);
      try {
        const written: PageNode[] = [];
        const result = await work(this.withProse(written));
        await this.connection.run('COMMIT');
        for (const page of written) this.prose.dropOthers(page);
        return result;
      } catch (error) {
        // After most errors LadybugDB has rolled back already, and says so by throwing.
        await this.connection.run('ROLLBACK').catch(() => undefined);
        throw error;
      }
    });
  }

  private withProse(written: PageNode[]): Transaction {
    return {
      run: (cypher, parameters) => this.connection.run(cypher, parameters),
      each: (cypher, parameters) => this.connection.each(cypher, parameters),
      // The one writer needs no locks.
      lock: async () => {},
      putProse: async (page, prose) => {
        if (prose) this.prose.add(page, prose);
        written.push(page);
      },
      readProse: async (pages) => pages.map((page) => this.prose.read(page)),
    };
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const turn = this.lastTurn.then(work);
    this.lastTurn = turn.catch(() => undefined);
    return turn;
  }
}

function queryError(error: Error): UsageError {
  if (error instanceof UsageError) return error;
  if (/read-only transaction/i.test(error.message)) return refusal('to write');
  if (error.message.startsWith('Interrupted')) {
    return new UsageError(`the query was stopped after ${QUERY_TIMEOUT_MS / 1000} s`);
  }
  return new UsageError(`the query failed: ${error.message.split('\n')[0]}`);
}

/** Opens or creates the database at `path`, or `IN_MEMORY`. The caller sees to it that nobody else has it open. */
export async function openLadybugGraph(path: string): Promise<CypherGraph> {
  const [compress, readOnly, autoCheckpoint] = [true, false, true];
  // A process that is killed leaves half a transaction at the end of its log. That is no reason to refuse the rest.
  const refuseTornLog = false;
  const database = new Database(
    path,
    BUFFER_POOL_BYTES,
    compress,
    readOnly,
    MAX_DATABASE_BYTES,
    autoCheckpoint,
    CHECKPOINT_AT_LOG_BYTES,
    refuseTornLog,
  );
  let prose: ProseFile;
  try {
    await database.init();
    prose = new ProseFile(path === IN_MEMORY ? path : `${path}-prose.sqlite`);
  } catch (error) {
    await database.close().catch(() => undefined);
    throw new UsageError(`cannot open the graph ${path}: ${(error as Error).message.split('\n')[0]}`);
  }
  const store = new LadybugStore(database, prose);
  try {
    await store.write((tx) => tx.run(META_TABLE));
    if (!(await hasGraph(store, path))) {
      await store.write(async (tx) => {
        for (const table of TABLES) await tx.run(table);
      });
      await markFormat(store);
    }
  } catch (error) {
    await store.close();
    throw error;
  }
  return new CypherGraph(store);
}
