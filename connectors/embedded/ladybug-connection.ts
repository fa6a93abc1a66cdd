import {
  Connection,
  type Database,
  type LbugValue,
  type PreparedStatement,
  type QueryResult,
} from '@ladybugdb/core';
import { DirectEdge, EDGES, NODES, PROPERTY_TYPES, type NodeLabel } from '../../schemas/graph.js';
import { chunk } from '../../src/core/lists.js';
import { refusal } from '../../src/graph/read-only.js';
import type { QueryLimits } from '../../src/core/ports/graph.js';
import { columns, names, parameterNames } from '../cypher/fragments.js';
import { directLink, edgePattern } from '../cypher/links.js';
import type { Row, Statements, Triple } from '../cypher/store.js';
import { isDiskFailure } from './ladybug-errors.js';
import { directTable, MARK } from './ladybug-schema.js';
import { withDays } from './ladybug-values.js';

const THREADS = 1;
/** A list costs more for each item as it grows. */
const IDS_A_LOOKUP = 128;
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
  private readonly statements = new Map<
    string,
    { names: string[]; variants: Map<string, PreparedStatement> }
  >();
  private readonly lookups = new Map<NodeLabel, PreparedStatement>();
  private types?: Set<string>;

  /** It opens the database too, on this thread: each thread of the pool that did so would keep 35 MiB for good. */
  constructor(database: Database) {
    this.connection = new Connection(database);
    this.connection.initSync();
    this.connection.setMaxNumThreadForExec(THREADS);
  }

  async run<Result>(cypher: string, parameters?: object): Promise<Result[]> {
    if (!parameters) return rowsOf(await this.connection.query(cypher));
    return rowsOf(
      await this.connection.execute(await this.connection.prepare(cypher), parameters as Parameters),
    );
  }

  /** On this thread. What a write allocates is large, and each thread of the pool would keep a heap of that size. */
  runSync<Result>(cypher: string): Result[] {
    return rowsOf(this.connection.querySync(cypher));
  }

  async transaction<T>(mode: 'READ' | 'WRITE', work: () => Promise<T>): Promise<T> {
    this.runSync(mode === 'READ' ? 'BEGIN TRANSACTION READ ONLY' : 'BEGIN TRANSACTION');
    try {
      const result = await work();
      this.runSync('COMMIT');
      return result;
    } catch (error) {
      // After most errors LadybugDB has rolled back already, and says so by throwing.
      if (!isDiskFailure(error)) await this.run('ROLLBACK').catch(() => undefined);
      throw error;
    }
  }

  async each<Result>(cypher: string, parameters: object[]): Promise<Result[]> {
    return parameters.flatMap((row) => this.rows<Result>(cypher, row));
  }

  /** Runs a statement that is planned only once. */
  rows<Result = Row>(cypher: string, parameters: object): Result[] {
    if (!this.statements.has(cypher))
      this.statements.set(cypher, { names: parameterNames(cypher), variants: new Map() });
    const [{ names, variants }, row] = [this.statements.get(cypher)!, parameters as Parameters];
    const key = names.map((name) => shapeOf(row[name])).join('');
    const prepared = variants.get(key) ?? this.connection.prepareSync(specialise(cypher, row));
    variants.set(key, prepared);
    return rowsOf<Result>(this.connection.executeSync(prepared, scalars(names, row)));
  }

  /** Those that it has. */
  nodes(label: NodeLabel, ids: string[]): (Row & { id: string })[] {
    return chunk(ids, IDS_A_LOOKUP).flatMap((some) => {
      const cypher = `UNWIND $ids AS wanted MATCH (n:${label} {id: wanted}) RETURN ${columns('n', names(NODES[label]))}`;
      const prepared = this.lookups.get(label) ?? this.connection.prepareSync(cypher);
      this.lookups.set(label, prepared);
      return rowsOf<Row & { id: string }>(this.connection.executeSync(prepared, { ids: some })).map(withDays);
    });
  }

  /** In one transaction. */
  runAll(statements: string[]): Promise<void> {
    return this.transaction('WRITE', async () => {
      for (const statement of statements) this.runSync(statement);
    });
  }

  /** The oldest first. */
  marks(): string[] {
    return this.runSync<{ id: string }>(`MATCH (m:${MARK}) RETURN m.id AS id ORDER BY id`).map(
      ({ id }) => id,
    );
  }

  /** The types of typed edges that have a table. */
  directTypes(): Set<string> {
    const tables = (): { name: string }[] =>
      this.runSync("CALL show_tables() WHERE type = 'REL' RETURN name");
    return (this.types ??= new Set(tables().flatMap(({ name }) => (name in EDGES ? [] : name))));
  }

  allowEdges(type: string): void {
    if (this.directTypes().has(type)) return;
    this.runSync(directTable(type));
    this.directTypes().add(type);
  }

  directEdges({ type, from, id }: Triple): DirectEdge[] {
    if (!this.directTypes().has(type)) return [];
    const cypher = `MATCH ${edgePattern(directLink(type), 'from')} WHERE r.id = $triple RETURN ${columns('r', names(DirectEdge))}`;
    return this.rows<DirectEdge>(cypher, { id: from, triple: id }).map(withDays);
  }

  async runUntrusted(
    cypher: string,
    parameters: Row,
    { timeoutMs, maxRows }: Required<QueryLimits>,
  ): Promise<Row[]> {
    // `CALL timeout` may be interrupted by the limit that it sets or lifts, and this method takes no zero.
    this.connection.setQueryTimeout(Math.min(Math.ceil(timeoutMs), LONGEST_TIMEOUT_MS));
    try {
      const prepared = await this.connection.prepare(cypher);
      if (prepared.isSuccess() && !prepared.isReadOnly()) throw refusal('to write');
      return rowsOf(await this.connection.execute(prepared, parameters as Parameters), maxRows);
    } finally {
      this.connection.setQueryTimeout(LONGEST_TIMEOUT_MS);
    }
  }

  close(): Promise<void> {
    return this.connection.close();
  }
}
