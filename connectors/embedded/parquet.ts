import { closeSync, openSync, writeFileSync } from 'node:fs';
import type { PropertyType } from '../../schemas/graph.js';
import type { Row } from '../cypher/store.js';

/*
 * The least of Parquet that LadybugDB needs for a bulk load: one row group, and one plain page for each column.
 * Its CSV cannot hold every string and list. Field numbers and codes are those of `parquet.thrift`.
 */

const MAGIC = Buffer.from('PAR1');
const DAY_MS = 86_400_000;
const [OPTIONAL, REPEATED] = [1, 2];
const [PLAIN, RLE] = [0, 3];
const [UTF8, LIST, DATE] = [0, 3, 6];
const TYPES: Record<PropertyType, [physical: number, converted?: number]> = {
  boolean: [0],
  date: [1, DATE],
  integer: [2],
  float: [5],
  string: [6, UTF8],
  strings: [6, UTF8],
};

/** A number is an `i32`, and a bigint an `i64`. */
type Thrift = number | bigint | string | Thrift[] | { [field: number]: Thrift | undefined };

function varint(value: number): number[] {
  return value < 128 ? [value] : [128 + (value % 128), ...varint(Math.floor(value / 128))];
}

function thriftType(value: Thrift): number {
  return Array.isArray(value) ? 9 : ({ number: 5, bigint: 6, string: 8 }[typeof value as string] ?? 12);
}

/** In the compact protocol. Numbers are not negative, nor lists empty. */
function thrift(value: Thrift): number[] {
  if (typeof value === 'string') return [...varint(value.length), ...Buffer.from(value, 'ascii')];
  if (typeof value !== 'object') return varint(2 * Number(value));
  if (Array.isArray(value))
    return [240 + thriftType(value[0]!), ...varint(value.length), ...value.flatMap(thrift)];
  const fields = Object.entries(value).flatMap(([id, field]) =>
    field === undefined ? [] : [thriftType(field), ...thrift(Number(id)), ...thrift(field)],
  );
  return [...fields, 0];
}

/** As runs, after their length in bytes. */
function encodeLevels(levels: number[]): Buffer {
  const bytes = [0, 0, 0, 0];
  for (let start = 0, end = 1; start < levels.length; end++) {
    if (levels[end] === levels[start]) continue;
    bytes.push(...varint(2 * (end - start)), levels[start]!);
    start = end;
  }
  const encoded = Buffer.from(bytes);
  encoded.writeUInt32LE(bytes.length - 4);
  return encoded;
}

function encodeStrings(values: string[]): Buffer {
  const bytes = Buffer.allocUnsafe(values.reduce((total, value) => total + 4 + Buffer.byteLength(value), 0));
  let at = 0;
  for (const value of values) {
    const length = bytes.write(value, at + 4);
    at = bytes.writeUInt32LE(length, at) + length;
  }
  return bytes;
}

function encodeValues(type: PropertyType, values: unknown[]): Uint8Array {
  const bytesOf = ({ buffer }: { buffer: ArrayBuffer }): Uint8Array => new Uint8Array(buffer);
  switch (type) {
    case 'boolean': {
      const bits = new Uint8Array(Math.ceil(values.length / 8));
      values.forEach((value, index) => (bits[index >> 3]! |= Number(value) << (index & 7)));
      return bits;
    }
    case 'date':
      return bytesOf(Int32Array.from(values as string[], (day) => Date.parse(day) / DAY_MS));
    case 'integer':
      return bytesOf(BigInt64Array.from(values as number[], BigInt));
    case 'float':
      return bytesOf(Float64Array.from(values as number[]));
    default:
      return encodeStrings(values as string[]);
  }
}

/** A list is defined to the level 1 if it is empty, and its items to 3. All but the first of them repeat it. */
function pageOf(rows: Row[], name: string, type: PropertyType): { count: number; page: Buffer } {
  const [values, defined, repeated]: [unknown[], number[], number[]] = [[], [], []];
  for (const row of rows) {
    const value = row[name] ?? null;
    if (Array.isArray(value) && value.length) {
      for (const [index, item] of value.entries()) {
        values.push(item);
        defined.push(3);
        repeated.push(Math.sign(index));
      }
    } else {
      if (value !== null && type !== 'strings') values.push(value);
      defined.push(Number(value !== null));
      repeated.push(0);
    }
  }
  const levels = (type === 'strings' ? [repeated, defined] : [defined]).map(encodeLevels);
  const body = [...levels, encodeValues(type, values)];
  const size = body.reduce((total, { length }) => total + length, 0);
  const header = thrift({ 1: 0, 2: size, 3: size, 5: { 1: defined.length, 2: PLAIN, 3: RLE, 4: RLE } });
  return { count: defined.length, page: Buffer.concat([Buffer.from(header), ...body]) };
}

function schemaOf([name, type]: [string, PropertyType]): Thrift[] {
  const [physical, converted] = TYPES[type];
  const leaf = { 1: physical, 3: OPTIONAL, 4: name, 6: converted };
  if (type !== 'strings') return [leaf];
  return [
    { 3: OPTIONAL, 4: name, 5: 1, 6: LIST },
    { 3: REPEATED, 4: 'list', 5: 1 },
    { ...leaf, 4: 'element' },
  ];
}

/** There must be a row. */
export function writeParquet(path: string, columns: [name: string, type: PropertyType][], rows: Row[]): void {
  const file = openSync(path, 'w');
  try {
    let written = 0n;
    const append = (bytes: Buffer): void => {
      writeFileSync(file, bytes);
      written += BigInt(bytes.length);
    };
    append(MAGIC);
    const chunks = columns.map(([name, type]): Thrift => {
      const [{ count, page }, start] = [pageOf(rows, name, type), written];
      append(page);
      const [size, steps] = [written - start, type === 'strings' ? [name, 'list', 'element'] : [name]];
      const about = {
        1: TYPES[type][0],
        2: [PLAIN, RLE],
        3: steps,
        4: 0,
        5: BigInt(count),
        6: size,
        7: size,
        9: start,
      };
      return { 2: start, 3: about };
    });
    const [schema, count] = [
      [{ 4: 'rows', 5: columns.length }, ...columns.flatMap(schemaOf)],
      BigInt(rows.length),
    ];
    const footer = thrift({ 1: 1, 2: schema, 3: count, 4: [{ 1: chunks, 2: written, 3: count }] });
    append(Buffer.concat([Buffer.from(footer), new Uint8Array(Uint32Array.of(footer.length).buffer), MAGIC]));
  } finally {
    closeSync(file);
  }
}
