import {
  Connection,
  type Database,
  type LbugValue,
  type PreparedStatement,
  type QueryResult,
} from '@ladybugdb/core';
import { NODES, PROPERTY_TYPES, type NodeLabel } from '../../schemas/graph.js';
import { refusal } from '../../src/graph/read-only.js';
import type { QueryLimits } from '../../src/core/ports/graph.js';
import { columns, names, parameterNames, propertyMap } from '../cypher/fragments.js';
import type { Row, Statements } from '../cypher/store.js';

const THREADS = 1;
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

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

/**
 * LadybugDB plans a statement afresh, at ten times the cost, whenever a parameter is null or a list, or changes its
 * type. So each statement has a variant for each shape of its parameters.
 */
function shapeOf(value: LbugValue | undefined): string {
  if (Array.isArray(value)) return `[${value.length}]`;
  return value === null ? 'n' : Number.isInteger(value) ? 'i' : '-';
}

function specialise(cypher: string, row: Parameters): string {
  return cypher.replace(/\$(\w+)/g, (parameter, name: string) => {
    const value = row[name];
    if (value === null) return 'NULL';
    if (Array.isArray(value)) return `[${value.map((_, index) => `${parameter}_${index}`).join(', ')}]`;
    // The binding has no date parameter: it reads a `Date` as a timestamp.
    return PROPERTY_TYPES.get(name) === 'date' ? `CAST(${parameter} AS DATE)` : parameter;
  });
}

/** The parameters that `specialise` leaves. */
function scalars(names: string[], row: Parameters): Parameters {
  const given: Parameters = {};
  for (const name of names) {
    const value = row[name] as LbugValue;
    if (Array.isArray(value)) value.forEach((item, index) => (given[`${name}_${index}`] = item));
    else if (value !== null) given[name] = value;
  }
  return given;
}

/** A connection and the statements prepared on it. */
export class LadybugConnection implements Statements {
  private readonly connection: Connection;
  /** By text, then by shape. */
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

  /** On this thread. What it allocates lasts until a checkpoint, and each thread of the pool would keep a heap as large. */
  commit(): void {
    rowsOf(this.connection.querySync('COMMIT'));
  }

  /** Row by row, since `UNWIND` slows as tables grow and, with `MERGE`, loses edges. */
  async each<Result>(cypher: string, parameters: object[]): Promise<Result[]> {
    if (parameters.length === 0) return [];
    const names = parameterNames(cypher);
    const variants = this.statements.get(cypher) ?? new Map<string, PreparedStatement>();
    this.statements.set(cypher, variants);
    return (parameters as Parameters[]).flatMap((row) => {
      const key = names.map((name) => shapeOf(row[name])).join('');
      const prepared = variants.get(key) ?? this.connection.prepareSync(specialise(cypher, row));
      variants.set(key, prepared);
      return rowsOf<Result>(this.connection.executeSync(prepared, scalars(names, row)));
    });
  }

  /** The one writer needs no locks. */
  lock<Result>(label: NodeLabel, ids: string[], properties: string[]): Promise<Result[]> {
    return this.each(
      `MATCH (n:${label} {id: $id}) RETURN ${columns('n', properties)}`,
      [...new Set(ids)].map((id) => ({ id })),
    );
  }

  async claim<Result>(label: NodeLabel, nodes: { id: string }[], properties: string[]): Promise<Result[]> {
    const stored = await this.lock<Result & { id: string }>(
      label,
      nodes.map(({ id }) => id),
      properties,
    );
    const found = new Set(stored.map(({ id }) => id));
    await this.each(
      `CREATE (:${label} ${propertyMap(names(NODES[label]))})`,
      nodes.filter(({ id }) => !found.has(id)),
    );
    return stored;
  }

  async runUntrusted(
    cypher: string,
    parameters: Row,
    { timeoutMs, maxRows }: Required<QueryLimits>,
  ): Promise<Row[]> {
    // `CALL timeout` may apply the limit to itself, with a clock that was never started, and be interrupted.
    this.connection.setQueryTimeout(Math.min(Math.ceil(timeoutMs), LONGEST_TIMEOUT_MS));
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
