import { EDGES, NODES } from '../../schemas/graph.js';
import { names } from '../cypher/fragments.js';
import type { Held, Statements } from '../cypher/store.js';

const PROPERTIES: Record<string, string[]> = {
  ...Object.fromEntries(Object.entries(NODES).map(([label, schema]) => [label, names(schema)])),
  Prose: ['id', 'packed'],
};
export const LABELS = Object.keys(PROPERTIES);

export const OWN_PREFIX = 'Factstream';
const NODE_PATTERN = new RegExp(`(?<=\\(\\w*):(${LABELS.join('|')})\\b`, 'g');

/**
 * A database may hold its user's own `Entity` or `Page` nodes, so each of ours has a second label. This makes a
 * statement match by that label alone, and give both to what it creates. A `MERGE` must set the first itself.
 */
export function onOwnNodes(cypher: string): string {
  const [matching = '', ...creating] = cypher.split(/(?=\bCREATE\b)/);
  return (
    matching.replace(NODE_PATTERN, `:${OWN_PREFIX}$1`) +
    creating.join('').replace(NODE_PATTERN, `:$1:${OWN_PREFIX}$1`)
  );
}

/** Binds the variable to the node whose Neo4j id is the parameter of that name. The driver sends numbers as floats. */
export const byRef = (variable: string): string =>
  `MATCH (${variable}) WHERE id(${variable}) = toInteger($${variable})`;

/** An entity or a literal is dropped only once it has none. */
function ownEdges(label: string): string[] {
  if (label === 'Entity' || label === 'Literal') return [];
  return Object.entries(EDGES).flatMap(([type, { from, to }]) =>
    to.flatMap((end) => [
      ...(from === label ? [`-[r:${type}]->(:${end})`] : []),
      ...(end === label ? [`<-[r:${type}]-(:${from})`] : []),
    ]),
  );
}

/** As `Transaction.drop` describes it. An edge that the user adds meanwhile fails the commit, which is then repeated. */
export async function dropOwnNodes(tx: Statements, label: string, refs: number[], held: Held): Promise<void> {
  const [node, rows] = [byRef('n'), refs.map((n) => ({ n }))];
  const properties = PROPERTIES[label] ?? [];
  const isHeld = `(EXISTS { (n)--() } OR size(labels(n)) > 2
    OR any(key IN keys(n) WHERE NOT key IN ${JSON.stringify(properties)}))`;
  for (const edge of ownEdges(label)) await tx.each(`${node} MATCH (n)${edge} DELETE r`, rows);
  await tx.each(`${node} AND NOT ${isHeld} DELETE n`, rows);
  if (held === 'stays') return;
  const ours = properties.map((name) => `n.${name}`).join(', ');
  await tx.each(`${node} REMOVE n:${OWN_PREFIX}${label}, ${ours} SET n.erased = true`, rows);
}
