import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { EDGES, NODES } from '../../schemas/graph.js';
import { at } from '../../src/core/lists.js';
import { names } from '../cypher/fragments.js';
import { LadybugConnection } from './ladybug-connection.js';
import { ladybugDatabase } from './ladybug-database.js';
import { TABLES } from './ladybug-schema.js';

/** Fewer deleted rows take little room. */
export const LEAST_DELETED = 2000;
/** Rows are numbered as they come, and no number is used again. */
const EVIDENCE_ROWS = 'MATCH (e:Evidence) RETURN count(e) AS kept, max(offset(id(e))) AS last';

const fields = (variable: string, properties: string[]): string[] =>
  properties.map((name) => `${variable}.${name}`);

/** Nodes come first, since an edge is loaded by the ids of its ends. */
const PARTS = [
  ...Object.entries(NODES).map(([table, schema]) => ({
    table,
    match: `MATCH (n:${table})`,
    columns: fields('n', names(schema)),
    options: '',
  })),
  ...Object.entries(EDGES).flatMap(([table, { from, to, properties }]) =>
    to.map((label) => ({
      table,
      match: `MATCH (a:${from})-[r:${table}]->(b:${label})`,
      columns: ['a.id', 'b.id', ...fields('r', properties ? names(properties) : [])],
      options: `(from = '${from}', to = '${label}')`,
    })),
  ),
];

const draftFolder = (path: string): string => `${path}-rewrite`;
/** `COPY` takes no parameter for its file. */
const quoted = (text: string): string => `'${text.replace(/[\\']/g, '\\$&')}'`;
/** `COPY FROM` reads its file's name as a pattern. */
const literalPattern = (file: string): string => file.replace(/[[*?]/g, '[$&]');

async function using<T>(path: string, work: (connection: LadybugConnection) => Promise<T>): Promise<T> {
  const database = ladybugDatabase(path);
  const connection = new LadybugConnection(database);
  try {
    const result = await work(connection);
    await connection.run('CHECKPOINT');
    return result;
  } finally {
    await connection.close();
    await database.close();
  }
}

async function sizes(connection: LadybugConnection): Promise<string> {
  const rows: unknown[] = [];
  for (const { match } of PARTS) rows.push(await connection.run(`${match} RETURN count(*) AS total`));
  return JSON.stringify(rows);
}

function flush(path: string, flags: string): void {
  const descriptor = openSync(path, flags);
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** LadybugDB keeps the room of deleted rows. */
export async function isMostlyDeleted(connection: LadybugConnection): Promise<boolean> {
  const { kept, last } = at(await connection.run<{ kept: number; last: number | null }>(EVIDENCE_ROWS), 0);
  return (last ?? 0) - kept >= Math.max(kept, LEAST_DELETED);
}

/** A rewrite that was killed leaves a copy of the graph behind. */
export function dropDraft(path: string): void {
  rmSync(draftFolder(path), { recursive: true, force: true });
}

/**
 * Copies the rows of the closed database at `path` into a new file, which then takes its place: LadybugDB never
 * clears the bytes of a deleted row. Both are checkpointed before the one rename, so a crash leaves either whole.
 */
export async function rewriteDatabase(path: string): Promise<void> {
  const draft = join(draftFolder(path), 'graph');
  const partFile = (index: number): string => join(draftFolder(path), `${index}.parquet`);
  dropDraft(path);
  mkdirSync(draftFolder(path));
  try {
    const expected = await using(path, async (old) => {
      for (const [index, { match, columns }] of PARTS.entries()) {
        await old.run(`COPY (${match} RETURN ${columns.join(', ')}) TO ${quoted(partFile(index))}`);
      }
      return sizes(old);
    });
    const copied = await using(draft, async (fresh) => {
      for (const table of TABLES) await fresh.run(table);
      for (const [index, { table, options }] of PARTS.entries()) {
        await fresh.run(`COPY ${table} FROM ${quoted(literalPattern(partFile(index)))} ${options}`);
      }
      return sizes(fresh);
    });
    if (copied !== expected) throw new Error('the copy has other rows than the graph');
    flush(draft, 'r+');
    renameSync(draft, path);
    // Windows cannot flush a folder.
    if (process.platform !== 'win32') flush(dirname(path), 'r');
  } catch (error) {
    throw new Error(`cannot rewrite ${path}, which still holds erased text: ${(error as Error).message}`, {
      cause: error,
    });
  } finally {
    dropDraft(path);
  }
}
