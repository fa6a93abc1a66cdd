import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { propertyTypes, type PropertyType } from '../../schemas/graph.js';
import { groupBy } from '../../src/core/lists.js';
import { assignments, names, propertyMap } from '../cypher/fragments.js';
import { byKey, propertiesOf, type Edge, type Link } from '../cypher/links.js';
import type { Row } from '../cypher/store.js';
import type { LadybugConnection } from './ladybug-connection.js';
import { copyFrom, draftFolder, dropDraft } from './ladybug-rewrite.js';
import { NODE_TABLES, type NodeTable } from './ladybug-schema.js';
import { writeParquet } from './parquet.js';
import type { EdgeChange, Node } from './pending-changes.js';

export interface Inserter {
  insertNodes(table: NodeTable, nodes: Node[]): Promise<unknown>;
  insertEdges(link: Link, edges: Edge[]): Promise<unknown>;
}

/** Changes LadybugDB's tables a row at a time, since `UNWIND` slows as tables grow and, with `MERGE`, loses edges. */
export class RowWriter implements Inserter {
  constructor(private readonly connection: LadybugConnection) {}

  insertNodes(table: NodeTable, nodes: Node[]): Promise<unknown> {
    return this.connection.each(`CREATE (:${table} ${propertyMap(names(NODE_TABLES[table]))})`, nodes);
  }

  insertEdges(link: Link, edges: Edge[]): Promise<unknown> {
    return this.connection.each(
      `MATCH (a:${link.from} {id: $from}), (b:${link.to} {id: $to})
        CREATE (a)-[:\`${link.type}\` ${propertyMap(propertiesOf(link))}]->(b)`,
      edges,
    );
  }

  /** LadybugDB pays for each property that is set, changed or not. */
  async updateNodes(table: NodeTable, patches: Iterable<Node>): Promise<void> {
    for (const [set, some] of bySettings('n', patches, ['id']))
      await this.connection.each(`MATCH (n:${table} {id: $id}) SET ${set}`, some);
  }

  async updateEdges(link: Link, changes: Iterable<EdgeChange>): Promise<void> {
    for (const [set, some] of bySettings('r', changes, ['from', ...link.key]))
      await this.connection.each(`${byKey(link)} SET ${set}`, some);
  }

  deleteNodes(table: NodeTable, ids: Iterable<string>): Promise<unknown> {
    const nodes = [...ids].map((id) => ({ id }));
    return this.connection.each(`MATCH (n:${table} {id: $id}) DETACH DELETE n`, nodes);
  }

  deleteEdges(link: Link, edges: Iterable<Pick<Edge, 'from'>>): Promise<unknown> {
    return this.connection.each(`${byKey(link)} DELETE r`, [...edges]);
  }
}

function bySettings(variable: string, rows: Iterable<Row>, keys: string[]): Map<string, Row[]> {
  const setIn = (row: Row): string[] => Object.keys(row).filter((name) => !keys.includes(name));
  return groupBy(rows, (row) => assignments(variable, setIn(row).sort()));
}

/** Inserts with `COPY`, at a twentieth of the cost. LadybugDB does not log that, so it lasts only from the next checkpoint. */
export class BulkInserter implements Inserter {
  constructor(
    private readonly connection: LadybugConnection,
    private readonly path: string,
  ) {}

  insertNodes(table: NodeTable, nodes: Node[]): Promise<void> {
    return this.#copy(table, propertyTypes(NODE_TABLES[table]), nodes);
  }

  insertEdges({ type, from, to, properties }: Link, edges: Edge[]): Promise<void> {
    const ends = ['from', 'to'].map((end): [string, PropertyType] => [end, 'string']);
    const columns = [...ends, ...(properties ? propertyTypes(properties) : [])];
    return this.#copy(type, columns, edges, `(from = '${from}', to = '${to}')`);
  }

  async #copy(
    table: string,
    columns: [string, PropertyType][],
    rows: Row[],
    options?: string,
  ): Promise<void> {
    if (!rows.length) return;
    const file = join(draftFolder(this.path), 'rows.parquet');
    mkdirSync(draftFolder(this.path), { recursive: true });
    try {
      writeParquet(file, columns, rows);
      this.connection.runSync(copyFrom(table, file, options));
    } finally {
      dropDraft(this.path);
    }
  }
}
