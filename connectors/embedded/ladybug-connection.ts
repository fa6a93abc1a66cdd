import {
  Connection,
  type Database,
  type LbugValue,
  type PreparedStatement,
  type QueryResult,
} from '@ladybugdb/core';
import { PROPERTY_TYPES } from '../../schemas/graph.js';
import { refusal } from '../../src/graph/read-only.js';
import type { QueryLimits } from '../../src/ports/graph.js';
import { parameterNames } from '../cypher/fragments.js';
import type { Row, Statements } from '../cypher/store.js';

const THREADS = 1;

type Parameters = Record<string, LbugValue>;

function rowsOf<Result>(outcome: QueryResult | QueryResult[], most = Infinity): Result[] {
  const result = outcome as QueryResult;
  try {
    if (most === Infinity) return result.getAllSync() as Result[];
    return Array.from(
      { length: Math.min(most, result.getNumTuples()) },
      () => result.getNextSync() as Result,
    );
  } finally {
    result.close();
  }
}

/** LadybugDB plans a statement afresh, at four times the cost, whenever a parameter is null or changes its type. */
function signature(names: string[], row: Parameters): string {
  return names.map((name) => (row[name] === null ? 'n' : Number.isInteger(row[name]) ? 'i' : '-')).join('');
}

function specialise(cypher: string, row: Parameters): string {
  return cypher.replace(/\$(\w+)/g, (parameter, name: string) => {
    if (row[name] === null) return 'NULL';
    // The binding has no date parameter: it reads a `Date` as a timestamp.
    return PROPERTY_TYPES.get(name) === 'date' ? `CAST(${parameter} AS DATE)` : parameter;
  });
}

/** A connection and the statements prepared on it. */
export class LadybugConnection implements Omit<Statements, 'lock'> {
  private readonly connection: Connection;
  /** By text, then by signature. */
  private readonly statements = new Map<string, Map<string, PreparedStatement>>();

  constructor(database: Database) {
    this.connection = new Connection(database, THREADS);
  }

  async run<Result>(cypher: string, parameters?: object): Promise<Result[]> {
    if (!parameters) return rowsOf(await this.connection.query(cypher));
    return rowsOf(
      await this.connection.execute(await this.connection.prepare(cypher), parameters as Parameters),
    );
  }

  /** Row by row, since `UNWIND` slows as tables grow and, with `MERGE`, loses edges. */
  async each<Result>(cypher: string, parameters: object[]): Promise<Result[]> {
    if (parameters.length === 0) return [];
    const names = parameterNames(cypher);
    const variants = this.statements.get(cypher) ?? new Map<string, PreparedStatement>();
    this.statements.set(cypher, variants);
    return (parameters as Parameters[]).flatMap((row) => {
      const key = signature(names, row);
      const prepared = variants.get(key) ?? this.connection.prepareSync(specialise(cypher, row));
      variants.set(key, prepared);
      const given = names.filter((name) => row[name] !== null).map((name) => [name, row[name]]);
      return rowsOf<Result>(this.connection.executeSync(prepared, Object.fromEntries(given) as Parameters));
    });
  }

  async runUntrusted(
    cypher: string,
    parameters: Row,
    { timeoutMs, maxRows }: Required<QueryLimits>,
  ): Promise<Row[]> {
    await this.run(`CALL timeout = ${Math.ceil(timeoutMs)}`);
    try {
      const prepared = await this.connection.prepare(cypher);
      if (prepared.isSuccess() && !prepared.isReadOnly()) throw refusal('to write');
      return rowsOf(await this.connection.execute(prepared, parameters as Parameters), maxRows);
    } finally {
      await this.run('CALL timeout = 0');
    }
  }

  close(): Promise<void> {
    return this.connection.close();
  }
}
