import { isUtf8 } from 'node:buffer';
import { memoize } from 'es-toolkit/function/memoize';
import type { Entity } from '../../schemas/entity.js';
import { INSTANCE_OF, SUBCLASS_OF, superclassesOf, typesOf } from '../../src/core/classes.js';
import { composed } from '../../src/core/unicode.js';
import { entityFromJson, entityShape, isEntityJson, STATEMENTS } from './entity-json.js';
import { JsonParts } from './json-parts.js';

/** Wikidata's largest entities come to about a tenth of this. */
export const MAX_ENTITY_BYTES = 64 * 1024 * 1024;

const [LF, CR] = [0x0a, 0x0d];
const TAIL_BYTES = 256;

/** Scholarly, journal and review articles; theses of three kinds; Wikimedia's categories and templates. */
const BULK_TYPES = new Set([
  ...['Q13442814', 'Q18918145', 'Q7318358'],
  ...['Q1266946', 'Q187685', 'Q1907875'],
  ...['Q4167836', 'Q11266439'],
]);

/** What is taken from a dump. */
export interface Selection {
  /** The wiki whose titles are meant, as sitelinks name it. */
  site: string;
  /** Whether to keep the items of the bulk types that have no page there. */
  keepsAll: boolean;
}

/** An entity as the index holds it. A name's rank puts labels before aliases, and articles before bare items. */
export interface Row {
  id: string;
  title: string | null;
  json: string;
  names: [name: string, rank: number][];
}

export type Fault = 'long' | 'garbled' | 'broken' | 'foreign';

/** Its lines count from 1, and 0 is none. Nothing after a `fault` is read. */
export interface ParsedBlock {
  rows: Row[];
  skipped: number;
  lines: number;
  /** The last that is not blank. */
  lastLine: number;
  /** The lines that open or close the dump's array, each with the `lastLine` before it. */
  brackets: { after: number; opens: boolean; closes: boolean }[];
  fault?: Fault;
  /** What the JSON parser made of a broken line. */
  reason?: string;
}

/** The second has just enough to tell an item in bulk. */
const partsFor = memoize((site: string) => ({
  read: new JsonParts(entityShape(site)),
  telling: new JsonParts({
    ...entityShape(site),
    claims: { [INSTANCE_OF]: STATEMENTS, [SUBCLASS_OF]: STATEMENTS },
  }),
}));

/** No link leads to such an item, and no class descends through it. */
function isBulk(entity: Entity | undefined): boolean {
  const isOfType = entity?.id.startsWith('Q') && typesOf(entity).some((type) => BULK_TYPES.has(type));
  return Boolean(isOfType) && entity?.title === undefined && !superclassesOf(entity).length;
}

/** The JSON of a line's entities, without the brackets and commas of the array that the whole dump may be. */
function valuesOf(text: string): unknown[] | Error {
  const [start, end] = [/^[[,]/.test(text) ? 1 : 0, /[\],]/.test(text.slice(-1)) ? -1 : undefined];
  try {
    return JSON.parse(`[${text.slice(start, end)}]`) as unknown[];
  } catch (error) {
    return error as Error;
  }
}

/** Sitelinks stand near the end of an entity. Where none is seen, a first look at its types usually pays. */
function seemsUnlinked(line: Buffer): boolean {
  return /"sitelinks": ?(?:\{\}|\[\])/.test(line.toString('latin1', Math.max(0, line.length - TAIL_BYTES)));
}

/** A line's entities, and its text unless it is simply one of them. `trim` also drops a byte order mark. */
function parseLine(
  line: Buffer,
  { site, keepsAll }: Selection,
): { values: unknown[] | Error; text?: string } {
  const { read, telling } = partsFor(site);
  const told = !keepsAll && seemsUnlinked(line) ? telling.of(line) : undefined;
  const first = told && isBulk(entityFromJson(told.value, site)) ? told : read.of(line);
  const rest = first && line.toString('utf8', first.end).trim();
  if (first && (rest === '' || rest === ',')) return { values: [first.value] };
  const text = line.toString().trim();
  return { text, values: valuesOf(text) };
}

function rowOf(entity: Entity): Row {
  const { id, label, aliases, title } = entity;
  const names = id.startsWith('Q') ? [...(label === undefined ? [] : [label]), ...aliases] : [];
  return {
    id,
    title: title === undefined ? null : composed(title),
    json: JSON.stringify(entity),
    names: names.map((name) => [composed(name), (name === label ? 0 : 2) + (title ? 0 : 1)]),
  };
}

function addLine(block: ParsedBlock, line: Buffer, selection: Selection): Fault | undefined {
  if (line.length > MAX_ENTITY_BYTES) return 'long';
  if (!isUtf8(line) || line.includes(0)) return 'garbled';
  const { text, values } = parseLine(line, selection);
  if (text === '') return undefined;
  if (values instanceof Error) {
    block.reason = values.message.replace(/\p{Cc}/gu, ' ');
    return 'broken';
  }
  if (!values.every(isEntityJson)) return 'foreign';
  const [opens, closes] = [text?.at(0) === '[', text?.at(-1) === ']'];
  if (opens || closes) block.brackets.push({ after: block.lastLine, opens, closes });
  block.lastLine = block.lines;
  for (const value of values) {
    const entity = entityFromJson(value, selection.site);
    if (!selection.keepsAll && isBulk(entity)) block.skipped++;
    else if (entity) block.rows.push(rowOf(entity));
  }
  return undefined;
}

/** The items and properties in some whole lines of a dump. */
export function parseBlock(bytes: Buffer, selection: Selection): ParsedBlock {
  const block: ParsedBlock = { rows: [], skipped: 0, lines: 0, lastLine: 0, brackets: [] };
  for (let start = 0; start < bytes.length && !block.fault; start++) {
    block.lines++;
    if (bytes[start] === LF) continue;
    const found = bytes.indexOf(LF, start);
    const end = found < 0 ? bytes.length : found;
    block.fault = addLine(block, bytes.subarray(start, bytes[end - 1] === CR ? end - 1 : end), selection);
    start = end;
  }
  return block;
}
