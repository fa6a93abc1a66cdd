import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '@ladybugdb/core';
import { LadybugConnection } from '../../../connectors/embedded/ladybug-connection.js';
import { names } from '../../../connectors/cypher/fragments.js';
import { EDGES, NODES, type NodeLabel } from '../../../schemas/graph.js';
import { range } from '../../../src/core/lists.js';

/** A bulk load needs more than the store's own pool. */
const POOL_BYTES = 6 * 2 ** 30;
const COPIED: NodeLabel[] = ['Entity', 'Fact', 'Page', 'Evidence'];
const SUFFIXED = ['id', 'factId', 'canonical', 'label', 'name'];

/** The thousand best-known things are not copied, so they gain facts as they would in a graph of that size. */
const isShared = (node: string): string => `size(${node}.id) <= 4`;

function idOf(label: NodeLabel, node: string, suffix: string): string {
  if (label === 'Entity')
    return `CASE WHEN ${isShared(node)} THEN ${node}.id ELSE ${node}.id + '${suffix}' END`;
  return COPIED.includes(label) ? `${node}.id + '${suffix}'` : `${node}.id`;
}

function columnOf(table: string, name: string, suffix: string): string {
  if (name === 'words') return `' ' + lower(n.label) + '${suffix} '`;
  const isSuffixed = table === 'Entity' ? SUFFIXED.includes(name) : ['id', 'factId'].includes(name);
  return isSuffixed ? `n.${name} + '${suffix}'` : `n.${name}`;
}

/** For each table, the query for its rows in one copy. */
function parts(suffix: string): { table: string; rows: string; options: string }[] {
  const columns = (table: string, all: string[]): string[] =>
    all.map((name) => columnOf(table, name, suffix));
  const nodes = COPIED.map((table) => ({
    table,
    rows: `MATCH (n:${table}) ${table === 'Entity' ? `WHERE NOT ${isShared('n')}` : ''}
      RETURN ${columns(table, names(NODES[table])).join(', ')}`,
    options: '',
  }));
  const edges = Object.entries(EDGES).flatMap(([table, { from, to, properties }]) =>
    to.map((label) => {
      const ends = [idOf(from, 'a', suffix), idOf(label, 'b', suffix)];
      const all = [...ends, ...columns(table, properties ? names(properties) : [])];
      return {
        table,
        rows: `MATCH (a:${from})-[n:${table}]->(b:${label}) RETURN ${all.join(', ')}`,
        options: `(from = '${from}', to = '${label}')`,
      };
    }),
  );
  return [...nodes, ...edges];
}

/** Makes a closed embedded graph `times` as large, by bulk loads. Each copy's ids and names have other endings. */
export async function multiplyGraph(folder: string, times: number): Promise<void> {
  const database = new Database(join(folder, 'graph.lbug'), POOL_BYTES);
  const [connection, files] = [new LadybugConnection(database), join(folder, 'copies')];
  mkdirSync(files);
  for (const copy of range(1, times)) {
    for (const [n, { rows }] of parts(`x${copy}`).entries())
      await connection.run(`COPY (${rows}) TO '${join(files, `${n}-${copy}.parquet`)}'`);
  }
  for (const [n, { table, options }] of parts('').entries())
    await connection.run(`COPY ${table} FROM '${join(files, `${n}-*.parquet`)}' ${options}`);
  await connection.run('CHECKPOINT');
  await connection.close();
  await database.close();
  rmSync(files, { recursive: true });
}
