import type { Driver, Plan, Session, SessionMode, Transaction as Bolt } from 'neo4j-driver';
import pRetry from 'p-retry';
import { checkProcedure, checkReadOnly, timeoutError, refusal } from '../../src/graph/read-only.js';
import type { QueryLimits } from '../../src/core/ports/graph.js';
import type { CypherStore, ReadTransaction, Row, Transaction } from '../cypher/store.js';
import { BoltNodes } from './bolt-nodes.js';
import { BoltTransaction } from './bolt-transaction.js';
import { hasDynamicTypes } from './dynamic-types.js';
import { isRetryable, portError, queryError } from './errors.js';
import { entitiesWith } from './name-index.js';
import { onOwnNodes } from './own-nodes.js';
import { readProse } from './prose.js';
import { clashError, overloadError } from './write-errors.js';
import type { Neo4jSettings } from './settings.js';
import { BoltStatements } from './statements.js';
import { plainRow, userParameters } from './values.js';

/** The driver's own retries start at a second, and spend half a minute on a server that is down. */
const ON_CONFLICT = { retries: 12, minTimeout: 10, maxTimeout: 1000, randomize: true };
const ROWS_A_FETCH = 2000;
const EXPLAIN = 'EXPLAIN ';
/** A worker that is stopped in a write, or whose machine is gone, would otherwise keep others from its facts for ever. */
const WRITE_TIMEOUT_MS = 60_000;

/** Neo4j expands `\u` escapes before it parses, so only its plan tells for certain what a query will do. */
function checkPlan({ operatorType, arguments: { Details = '' }, children }: Plan): void {
  if (operatorType.startsWith('LoadCSV')) throw refusal('to load files');
  if (operatorType.startsWith('ProcedureCall')) checkProcedure(Details.split('(')[0] ?? '');
  children.forEach(checkPlan);
}

export class Neo4jStore implements CypherStore {
  /** The labels that have a constraint. */
  readonly constrained = new Set<string>();
  /** Known from the first write on. */
  dynamicTypes?: boolean;

  constructor(
    private readonly driver: Driver,
    private readonly settings: Neo4jSettings,
    private readonly writeTimeoutMs = WRITE_TIMEOUT_MS,
  ) {}

  read<T>(work: (tx: ReadTransaction) => Promise<T>): Promise<T> {
    return this.transaction('READ', (bolt) => {
      const statements = new BoltStatements(bolt);
      return work({
        run: (cypher, parameters) => statements.run(cypher, parameters),
        each: (cypher, parameters) => statements.each(cypher, parameters),
        read: (label, ids) => new BoltNodes(statements).read(label, ids),
        readProse: (pages) => readProse(statements, pages),
        entitiesWith: (words, limit) => entitiesWith(statements, words, limit),
      });
    });
  }

  async write<T>(work: (tx: Transaction) => Promise<T>, patience = 1): Promise<T> {
    this.dynamicTypes ??= await this.inSession('WRITE', -1, hasDynamicTypes);
    const write = async (bolt: Bolt): Promise<T> => {
      const statements = new BoltStatements(bolt);
      const result = await work(new BoltTransaction(statements, this));
      await statements.drain();
      return result;
    };
    return this.transaction('WRITE', write, { timeout: this.writeTimeoutMs * patience });
  }

  /** Runs a statement as it is, on all of the database, with no time limit. It may commit in batches. */
  administer<Result>(cypher: string, mode: SessionMode = 'WRITE'): Promise<Result[]> {
    return this.inSession(mode, -1, async (session) =>
      (await session.run(cypher)).records.map((record) => record.toObject() as Result),
    );
  }

  narrow(cypher: string): string {
    return onOwnNodes(cypher);
  }

  async query(
    cypher: string,
    parameters: Row,
    { timeoutMs, maxRows }: Required<QueryLimits>,
  ): Promise<Row[]> {
    const [checked, values] = [checkReadOnly(cypher), userParameters(parameters)];
    const started = performance.now();
    const read = async (bolt: Bolt): Promise<Row[]> => {
      try {
        const { summary } = await bolt.run(EXPLAIN + checked, values);
        if (summary.queryType !== 'r') throw refusal('to write');
        if (summary.plan) checkPlan(summary.plan);
        const rows: Row[] = [];
        for await (const record of bolt.run(checked, values))
          if (rows.push(plainRow(record.toObject())) >= maxRows) break;
        return rows;
      } catch (error) {
        // The server has several names for a transaction that it has ended.
        throw performance.now() - started >= timeoutMs
          ? timeoutError(timeoutMs)
          : queryError(error, checked, EXPLAIN);
      }
    };
    return this.transaction('READ', read, {
      timeout: Math.ceil(timeoutMs),
      fetchSize: Math.min(maxRows, ROWS_A_FETCH),
    });
  }

  /** Only the server's administrator can reach its files. */
  async scrub(): Promise<boolean> {
    return false;
  }

  close(): Promise<void> {
    return this.driver.close();
  }

  private transaction<T>(
    mode: SessionMode,
    work: (bolt: Bolt) => Promise<T>,
    { timeout, fetchSize = -1 }: { timeout?: number; fetchSize?: number } = {},
  ): Promise<T> {
    return this.inSession(mode, fetchSize, async (session) => {
      const started = performance.now();
      try {
        const bolt = await session.beginTransaction({ timeout });
        const result = await work(bolt);
        await bolt.commit();
        return result;
      } catch (error) {
        const isLate = performance.now() - started >= (timeout ?? Infinity);
        throw (mode === 'WRITE' && overloadError(error, isLate, this.settings.uri)) || error;
      }
    });
  }

  private async inSession<T>(
    mode: SessionMode,
    fetchSize: number,
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    const attempt = async (): Promise<T> => {
      const session = this.driver.session({
        database: this.settings.database,
        defaultAccessMode: mode,
        // In a cluster, this makes a read wait for our earlier writes.
        bookmarkManager: this.driver.executeQueryBookmarkManager,
        fetchSize,
      });
      try {
        return await work(session);
      } finally {
        await session.close();
      }
    };
    try {
      return await pRetry(attempt, { ...ON_CONFLICT, shouldRetry: ({ error }) => isRetryable(error) });
    } catch (error) {
      throw clashError(error, this.settings.uri) ?? portError(error, this.settings.uri);
    }
  }
}
