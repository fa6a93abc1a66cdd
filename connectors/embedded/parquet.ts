import { parquetWriteFile, type SchemaElement } from 'hyparquet-writer';
import type { PropertyType } from '../../schemas/graph.js';
import type { Row } from '../cypher/store.js';

type Column = [name: string, type: PropertyType];

const TEXT = { type: 'BYTE_ARRAY', converted_type: 'UTF8' } as const;
const LEAVES: Record<PropertyType, Omit<SchemaElement, 'name'>> = {
  boolean: { type: 'BOOLEAN' },
  date: { type: 'INT32', converted_type: 'DATE' },
  integer: { type: 'INT64' },
  float: { type: 'DOUBLE' },
  string: TEXT,
  strings: TEXT,
};

function schemaOf([name, type]: Column): SchemaElement[] {
  const leaf: SchemaElement = { name, repetition_type: 'OPTIONAL', ...LEAVES[type] };
  if (type !== 'strings') return [leaf];
  return [
    { name, repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    { ...leaf, name: 'element' },
  ];
}

function cellOf(row: Row, [name, type]: Column): unknown {
  const value = row[name] ?? null;
  if (value === null) return value;
  return type === 'integer' ? BigInt(value as number) : type === 'date' ? new Date(value as string) : value;
}

/** For a bulk load, since LadybugDB's CSV cannot hold every string and list. The file is read once, so it is not packed. */
export function writeParquet(filename: string, columns: Column[], rows: Row[]): void {
  parquetWriteFile({
    filename,
    schema: [{ name: 'rows', num_children: columns.length }, ...columns.flatMap(schemaOf)],
    columnData: columns.map((column) => ({
      name: column[0],
      encoding: 'PLAIN',
      data: rows.map((row) => cellOf(row, column)),
    })),
    codec: 'UNCOMPRESSED',
    statistics: false,
    rowGroupSize: rows.length,
  });
}
