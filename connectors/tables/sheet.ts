import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { CsvError, parse } from 'csv-parse/sync';
import { UsageError } from '../../src/core/ports/errors.js';
import { INVISIBLE } from '../../src/core/unicode.js';
import { fieldKey } from '../../src/parse/record.js';
import { assertReadable } from '../files/bytes.js';
import {
  headerAmong,
  isEmptyRow,
  isSwallowing,
  linesIn,
  parserOptions,
  topLines,
  UNCLOSED_QUOTE,
} from '../files/csv-dialect.js';
import type { RawRow, TopLine } from '../files/csv-dialect.js';

const MAX_MEGABYTES = 100;
const MISTAKES_SHOWN = 10;
const FORMULA_ERROR = /^#(?:DIV\/0!|REF!|VALUE!|NUM!|NAME\?)$/;

/** What is wrong with one row, and what to do about it. */
export class RowError extends Error {}

export interface Row {
  line: number;
  /** By column. One that is empty is left out. */
  cells: ReadonlyMap<string, string>;
}

export interface Columns {
  required: readonly string[];
  optional: readonly string[];
}

export interface Sheet {
  path: string;
  delimiter: string;
  /** The headings that are neither required nor optional, as they are written. */
  otherColumns: string[];
  rows: Row[];
}

interface Line {
  line: number;
  cells: string[];
}

/** `="007"` is how a file keeps a spreadsheet from dropping the zeros. */
function tidied(cell: string): string {
  const text = stripVTControlCharacters(cell).replace(/\s+/g, ' ').replace(INVISIBLE, '').trim();
  return /^="(.*)"$/.exec(text)?.[1] ?? text;
}

function textOf(path: string): string {
  assertReadable(path);
  if (statSync(path).size > MAX_MEGABYTES * 1e6)
    throw new UsageError(`${path} is over ${MAX_MEGABYTES} MB: keep the rows that your text may mention`);
  const bytes = readFileSync(path);
  const text = new TextDecoder().decode(bytes);
  if (isUtf8(bytes) && !bytes.includes(0)) return text;
  const line = text.slice(0, text.search(/[\0\uFFFD]/)).split(/\r\n?|\n/).length;
  throw new UsageError(`${path} line ${line} is not UTF-8 text: save the file as "CSV UTF-8"`);
}

/** Those that are not empty, from the header on. */
function linesOf(path: string, text: string, header: TopLine): Line[] {
  const lines: Line[] = [];
  let line = header.line;
  const unclosed = (): UsageError => new UsageError(`${path} line ${line}: ${UNCLOSED_QUOTE}`);
  const take = (row: RawRow): void => {
    if (isSwallowing(row)) throw unclosed();
    const cells = row.record.map(tidied);
    if (!isEmptyRow(cells)) lines.push({ line, cells });
    line += linesIn(row);
  };
  try {
    parse(text.slice(header.offset), parserOptions(header, take));
  } catch (error) {
    throw error instanceof CsvError ? unclosed() : error;
  }
  return lines;
}

/** Reads every row, and then throws one `UsageError` that names the lines of those that threw a `RowError`. */
export function eachRow<T extends { line: number }>(
  { path, rows }: { path: string; rows: readonly T[] },
  read: (row: T) => void,
): void {
  const mistakes: string[] = [];
  for (const row of rows) {
    try {
      read(row);
    } catch (error) {
      if (!(error instanceof RowError)) throw error;
      if (mistakes.push(`line ${row.line}: ${error.message}`) === MISTAKES_SHOWN) break;
    }
  }
  if (mistakes.length) throw new UsageError(`${path} ${mistakes.join('; ')}`);
}

/** A CSV file with a header, as spreadsheets save one. Throws `UsageError`. */
export function readSheet(path: string, columns: Columns): Sheet {
  const text = textOf(path);
  const header = headerAmong(topLines(text), columns.required);
  if (!header)
    throw new UsageError(
      `${path} has no header: its first row must name the columns ${columns.required.join(', ')}`,
    );
  const [first, ...lines] = linesOf(path, text, header);
  const known = new Map([...columns.required, ...columns.optional].map((one) => [fieldKey(one), one]));
  const headings = first?.cells ?? [];
  const names = headings.map((heading) => known.get(fieldKey(heading)) ?? heading);
  const repeated = names.find((name, i) => name && names.indexOf(name) < i);
  if (repeated) throw new UsageError(`${path} line ${header.line}: two columns are called "${repeated}"`);

  const rows: Row[] = [];
  // A data frame's row numbers come first, under no heading.
  const start = names.findIndex(Boolean);
  eachRow({ path, rows: lines }, ({ line, cells }) => {
    if (cells.every((cell, i) => cell === (headings[i] ?? ''))) return;
    const stray = cells.find((cell, i) => cell && i >= start && !names[i]);
    if (stray)
      throw new RowError(
        `"${stray}" is under no heading. Put quotes around a cell that has "${header.delimiter}" in it`,
      );
    const failed = cells.find((cell) => FORMULA_ERROR.test(cell));
    if (failed) throw new RowError(`a formula gave ${failed}`);
    const filled = new Map(names.flatMap((name, i) => (name && cells[i] ? [[name, cells[i]]] : [])));
    const empty = columns.required.find((name) => !filled.has(name));
    if (empty) throw new RowError(`its ${empty} is empty`);
    rows.push({ line, cells: filled });
  });
  const otherColumns = names.filter((name) => name && !known.has(fieldKey(name)));
  return { path, delimiter: header.delimiter, otherColumns, rows };
}
