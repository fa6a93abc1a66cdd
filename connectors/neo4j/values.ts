import { mapValues } from 'es-toolkit/object/mapValues';
import neo4j from 'neo4j-driver';
import { PROPERTY_TYPES } from '../../schemas/graph.js';
import type { Row } from '../cypher/store.js';

const TYPES = new Map([...PROPERTY_TYPES, ['limit', 'integer']]);

/** A parameter of one of our statements, with the type of its property. */
export function typedValue(name: string, value: unknown): unknown {
  if (value === undefined || value === null) return null;
  switch (TYPES.get(name)) {
    case 'integer':
      return neo4j.int(value as number);
    case 'date': {
      const [year, month, day] = (value as string).split('-').map(Number) as [number, number, number];
      return new neo4j.types.Date(year, month, day);
    }
    default:
      return value;
  }
}

/** An empty list of strings takes a block of 128 bytes. One of numbers takes none, and reads the same. */
export function asStored(name: string, expression: string): string {
  return TYPES.get(name) === 'strings'
    ? `CASE ${expression} WHEN [] THEN range(1, 0) ELSE ${expression} END`
    : expression;
}

export const typedRow = (row: Row): Row => mapValues(row, (value, name) => typedValue(name, value));

/** A row for each id, once. */
export const withIds = (ids: Iterable<string>): { id: string }[] => [...new Set(ids)].map((id) => ({ id }));

/** `[n.a, n.b]`, which `recordOf` reads. */
export function listOf(variable: string, properties: string[]): string {
  return `[${properties.map((name) => `${variable}.${name}`).join(', ')}]`;
}

export function recordOf<Read>(properties: string[], values: unknown[]): Read {
  const record: Row = {};
  properties.forEach((name, index) => {
    const value = values[index];
    record[name] = value && TYPES.get(name) === 'date' ? plainValue(value) : value;
  });
  return record as Read;
}

function wholeAsInteger(value: unknown): unknown {
  if (Number.isSafeInteger(value)) return neo4j.int(value as number);
  if (Array.isArray(value)) return value.map(wholeAsInteger);
  return value !== null && typeof value === 'object' ? mapValues(value, wholeAsInteger) : value;
}

/** The driver sends every number as a float, which `LIMIT` and list indexes refuse. */
export function userParameters(parameters: Row): Row {
  return mapValues(parameters, wholeAsInteger);
}

const TEMPORAL = [
  neo4j.isDate,
  neo4j.isDateTime,
  neo4j.isLocalDateTime,
  neo4j.isTime,
  neo4j.isLocalTime,
  neo4j.isDuration,
];

function plainValue(value: unknown): unknown {
  if (typeof value === 'number') return Number.isFinite(value) ? value : null;
  if (value === null || typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map(plainValue);
  if (value instanceof Int8Array) return Buffer.from(value).toString('base64');
  if (TEMPORAL.some((is) => is(value))) return (value as { toString(): string }).toString();
  if (neo4j.isNode(value) || neo4j.isRelationship(value)) {
    return plainRow(
      Object.fromEntries(Object.entries(value.properties).sort(([a], [b]) => (a < b ? -1 : 1))),
    );
  }
  if (neo4j.isPath(value)) {
    return {
      nodes: plainValue([value.start, ...value.segments.map(({ end }) => end)]),
      relationships: plainValue(value.segments.map(({ relationship }) => relationship)),
    };
  }
  return plainRow(value);
}

/** A row as plain JSON, with each node and relationship as its properties. */
export function plainRow(row: object): Row {
  return mapValues(row, plainValue);
}
