import type { GraphBrowser } from '../../core/ports/graph.js';
import { shownFact, type ShownFact } from './shown-facts.js';

/** More would be a tangle. */
const MOST_DRAWN = 150;
/** As the cookbook writes a path. */
const STEP = ' – ';

export interface Drawing {
  facts: ShownFact[];
  /** How many the rows hold. */
  total: number;
}

/** Of the facts, their evidence and the edges between entities, at any depth of a cell. */
function factIdsIn(cell: unknown): string[] {
  if (typeof cell !== 'object' || cell === null) return [];
  const { id, factId, status, facts, property } = cell as Record<string, unknown>;
  if (property && Array.isArray(facts)) return facts.map(String);
  const own = factId ?? (status && id);
  return typeof own === 'string' ? [own] : Object.values(cell).flatMap(factIdsIn);
}

/** Of the edges between the names that follow each other on a path. */
async function factIdsAlong(graph: GraphBrowser, paths: string[][]): Promise<string[]> {
  if (!paths.length) return [];
  const steps = new Set(paths.flatMap((names) => names.slice(1).map((name, i) => names[i] + STEP + name)));
  const edges = (await graph.select(
    `MATCH (a:Entity)-[r:RELATED]->(b:Entity) WHERE a.name IN $names AND b.name IN $names
     RETURN a.name AS a, b.name AS b, r.factId AS id ORDER BY id`,
    { names: [...new Set(paths.flat())] },
  )) as Record<'a' | 'b' | 'id', string>[];
  return edges.filter(({ a, b }) => steps.has(a + STEP + b) || steps.has(b + STEP + a)).map(({ id }) => id);
}

/** The facts that a query's rows hold: as nodes, as edges, on paths, or in a column `path` of names. */
export async function factsInRows(graph: GraphBrowser, rows: Record<string, unknown>[]): Promise<Drawing> {
  const paths = rows.flatMap(({ path }) => (typeof path === 'string' ? [path.split(STEP)] : []));
  const cells = rows.flatMap((row) => Object.values(row));
  const ids = [...new Set([...cells.flatMap(factIdsIn), ...(await factIdsAlong(graph, paths))])];
  const facts = ids.length ? await graph.facts(ids.slice(0, MOST_DRAWN)) : [];
  return { facts: facts.map(shownFact), total: ids.length > MOST_DRAWN ? ids.length : facts.length };
}
