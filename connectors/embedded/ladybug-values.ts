import type { Row } from '../cypher/store.js';

const INTERNAL = new Set(['_id', '_label', '_src', '_dst']);

function plainValue(value: unknown): unknown {
  if (typeof value === 'bigint') return Number(value);
  if (typeof value === 'number') return Number.isFinite(value) ? value : null;
  if (value === null || typeof value !== 'object') return value;
  if (value instanceof Date) return value.toISOString().replace('T00:00:00.000Z', '');
  if (Array.isArray(value)) return value.map(plainValue);
  if ('_nodes' in value && '_rels' in value) {
    return { nodes: plainValue(value._nodes), relationships: plainValue(value._rels) };
  }
  if (!('_id' in value && '_label' in value)) return plainRow(value as Row);
  // Neo4j has no null properties, and lists the others in no fixed order.
  const properties = Object.entries(value as Row).filter(
    ([name, held]) => !INTERNAL.has(name) && held !== null,
  );
  return plainRow(Object.fromEntries(properties.sort(([a], [b]) => (a < b ? -1 : 1))));
}

/** A row as plain JSON, with each node and relationship as its properties. */
export function plainRow(row: Row): Row {
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [name, plainValue(value)]));
}

/** Turns the dates of a row that was just read into `YYYY-MM-DD`, in place. */
export function withDays<Read extends Row>(row: Read): Read {
  for (const name in row)
    if ((row[name] as unknown) instanceof Date) (row as Row)[name] = plainValue(row[name]);
  return row;
}
