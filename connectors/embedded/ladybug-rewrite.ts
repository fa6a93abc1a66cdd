import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DirectEdge, EDGES } from '../../schemas/graph.js';
import { at } from '../../src/core/lists.js';
import { names } from '../cypher/fragments.js';
import { LadybugConnection } from './ladybug-connection.js';
import { ladybugDatabase } from './ladybug-database.js';
import { directTable, NODE_TABLES, TABLES } from './ladybug-schema.js';

/** Fewer deleted rows take little room. */
export const LEAST_DELETED = 2000;
/** Rows are numbered as they come, and no number is used again. */
const EVIDENCE_ROWS = 'MATCH (e:Evidence) RETURN count(e) AS kept, max(offset(id(e))) AS last';

const fields = (variable: string, properties: string[]): string[] =>
  properties.map((name) => `${variable}.${name}`);

interface Part {
  table: string;
  match: string;
  columns: string[];
  options: string;
}

const edgeParts = (table: string, { from, to, properties }: (typeof EDGES)[string]): Part[] =>
  to.map((label) => ({
    table,
    match: `MATCH (a:${from})-[r:\`${table}\`]->(b:${label})`,
    columns: ['a.id', 'b.id', ...fields('r', properties ? names(properties) : [])],
    options: `(from = '${from}', to = '${label}')`,
  }));

/** Nodes come first, since an edge is loaded by the ids of its ends. */
const partsWith = (directTypes: string[]): Part[] => [
  ...Object.entries(NODE_TABLES).map(([table, schema]) => ({
    table,
    match: `MATCH (n:${table})`,
    columns: fields('n', names(schema)),
    options: '',
  })),
  ...Object.entries(EDGES).flatMap(([table, edge]) => edgeParts(table, edge)),
  ...directTypes.flatMap((type) =>
    edgeParts(type, { from: 'Entity', to: ['Entity'], properties: DirectEdge }),
  ),
];

export const draftFolder = (path: string): string => `${path}-rewrite`;
/** `COPY` takes no parameter for its file. */
const quoted = (text: string): string => `'${text.replace(/[\\']/g, '\\$&')}'`;
/** `COPY FROM` reads its file's name as a pattern. */
const literalPattern = (file: string): string => file.replace(/[[*?]/g, '[$&]');

export const copyFrom = (table: string, file: string, options = ''): string =>
  `COPY \`${table}\` FROM ${quoted(literalPattern(file))} ${options}`;

async function using<T>(path: string, work: (connection: LadybugConnection) => Promise<T>): Promise<T> {
  const database = ladybugDatabase(path, 'for a whole copy');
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

async function sizes(connection: LadybugConnection, parts: Part[]): Promise<string> {
  const rows: unknown[] = [];
  for (const { match } of parts) rows.push(await connection.run(`${match} RETURN count(*) AS total`));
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

/** A rewrite or a bulk load that was killed leaves rows of the graph behind. */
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
    const { types, parts, expected } = await using(path, async (old) => {
      const types = [...old.directTypes()];
      const parts = partsWith(types);
      for (const [index, { match, columns }] of parts.entries()) {
        await old.run(`COPY (${match} RETURN ${columns.join(', ')}) TO ${quoted(partFile(index))}`);
      }
      return { types, parts, expected: await sizes(old, parts) };
    });
    const copied = await using(draft, async (fresh) => {
      for (const table of [...TABLES, ...types.map(directTable)]) await fresh.run(table);
      for (const [index, { table, options }] of parts.entries()) {
        await fresh.run(copyFrom(table, partFile(index), options));
      }
      return sizes(fresh, parts);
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
