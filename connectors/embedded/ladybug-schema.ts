import { z } from 'zod';
import { DirectEdge, EDGES, NODES, propertyTypes, type PropertyType } from '../../schemas/graph.js';

const COLUMN_TYPES: Record<PropertyType, string> = {
  string: 'STRING',
  strings: 'STRING[]',
  integer: 'INT64',
  float: 'DOUBLE',
  boolean: 'BOOLEAN',
  date: 'DATE',
};

function columnsOf(schema?: z.ZodObject): string[] {
  return schema ? propertyTypes(schema).map(([name, type]) => `${name} ${COLUMN_TYPES[type]}`) : [];
}

function nodeTable(label: string, schema: z.ZodObject): string {
  return `CREATE NODE TABLE IF NOT EXISTS ${label} (${columnsOf(schema).join(', ')}, PRIMARY KEY (id))`;
}

/** `Journal` says what a mark is. No typed edge, whose table would clash with this, has two underscores in a row. */
export const MARK = 'Journal__Mark';
export const NODE_TABLES = { ...NODES, [MARK]: z.object({ id: z.string() }) };
export type NodeTable = keyof typeof NODE_TABLES;

/** Those that are read before the format is known. */
export const FIRST_TABLES = (['Meta', MARK] as const).map((table) => nodeTable(table, NODE_TABLES[table]));

/** Each type of typed edge has a table, from its first edge on. */
export const directTable = (type: string): string =>
  `CREATE REL TABLE IF NOT EXISTS \`${type}\` (FROM Entity TO Entity, ${columnsOf(DirectEdge).join(', ')})`;

export const TABLES = [
  ...Object.entries(NODE_TABLES).map(([label, schema]) => nodeTable(label, schema)),
  ...Object.entries(EDGES).map(([type, { from, to, properties }]) => {
    const parts = [...to.map((label) => `FROM ${from} TO ${label}`), ...columnsOf(properties)];
    return `CREATE REL TABLE IF NOT EXISTS ${type} (${parts.join(', ')})`;
  }),
  // A query may name a property only if some table has it.
  directTable('INSTANCE_OF'),
];
