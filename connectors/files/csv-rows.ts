import { finished } from 'node:stream/promises';
import { parse } from 'csv-parse';
import { MAX_MESSAGE_BYTES } from '../../schemas/topics.js';
import { UnreadableError, UnsupportedError, type BadItem } from '../../src/core/ports/input.js';
import { fieldKey } from '../../src/parse/record.js';
import {
  headerAmong,
  isEmptyRow,
  isSwallowing,
  linesIn,
  parserOptions,
  topLines,
  UNCLOSED_QUOTE,
} from './csv-dialect.js';
import type { RawRow, TopLine } from './csv-dialect.js';
import { decodeUtf8 } from './utf8.js';

/** A title's commas have spaces after them, and a note has values. */
const HEADING = /^\uFEFF?"?\p{L}[\p{L}\p{N}_ -]*"?\s*$/u;

export type Row = { line: number } & ({ record: object } | BadItem);

/** A data frame's row numbers come first, under no heading. */
function isAllHeadings({ cells }: TopLine): boolean {
  const headings = cells.slice(fieldKey(cells[0]!) ? 0 : 1);
  return headings.length > 1 && headings.every((cell) => HEADING.test(cell));
}

/** A row whose `type` is "text" is no header, if it has one above it. */
function findHeader(name: string, head: string, column: string): TopLine {
  const lines = topLines(head);
  const header = headerAmong(lines, [column]);
  const first = lines.find(
    (one) => one === header || (one.cells.length === header?.cells.length && isAllHeadings(one)),
  );
  if (header && header === first) return header;
  const { cells } = first ?? lines.find((one) => one.cells.filter(fieldKey).length > 1) ?? lines[0]!;
  const headings = cells.map((cell) => cell.trim()).join(', ');
  throw new UnsupportedError(
    `${name} has no column "${column}", but ${headings.slice(0, 200)}: name the one to read, as in --fields text=NAME`,
  );
}

async function* cellsOf(
  name: string,
  bytes: AsyncIterable<Buffer>,
  header: TopLine,
): AsyncGenerator<{ line: number; cells: string[] }> {
  const ready: RawRow[] = [];
  let [line, toSkip, waiting] = [header.line, header.offset, 0];
  const refuse = (reason: string): never => {
    throw new UnreadableError(`${name} line ${line}: ${reason}`);
  };
  const parser = parse(parserOptions(header, (row) => ready.push(row)));
  const ended = finished(parser.resume()).then(
    () => true,
    () => false,
  );
  function* take(): Generator<{ line: number; cells: string[] }> {
    for (const row of ready.splice(0)) {
      if (isSwallowing(row)) refuse(UNCLOSED_QUOTE);
      yield { line, cells: row.record };
      [line, waiting] = [line + linesIn(row), 0];
    }
  }

  for await (const text of decodeUtf8(bytes, () => refuse('it is not UTF-8 text: save it as "CSV UTF-8"'))) {
    const chunk = text.slice(toSkip).replace(/^\uFEFF/, '');
    toSkip = Math.max(0, toSkip - text.length);
    if ((waiting += chunk.length) > MAX_MESSAGE_BYTES)
      refuse('the row is over 13 MiB, or a quote is never closed');
    const failure = await new Promise((resolve) => parser.write(chunk, resolve));
    yield* take();
    if (failure) refuse(UNCLOSED_QUOTE);
  }
  parser.end();
  const isWhole = await ended;
  yield* take();
  if (!isWhole) refuse(UNCLOSED_QUOTE);
}

/** The rows under the header that has the `columns`, the first of which is the text's. Empty rows are left out. */
export async function* readCsvRows(
  name: string,
  { head, bytes }: { head: Buffer; bytes: AsyncIterable<Buffer> },
  columns: [string, ...string[]],
): AsyncGenerator<Row> {
  if (head.subarray(0, 4).includes(0))
    throw new UnreadableError(`${name} is not UTF-8 text: save it as "CSV UTF-8"`);
  if (!head.toString().trim()) return;
  const header = findHeader(name, head.toString(), columns[0]);
  let headings: string[] | undefined;
  for await (const { line, cells } of cellsOf(name, bytes, header)) {
    if (!headings) headings = checkedHeadings(`${name} line ${line}`, cells, columns);
    else if (cells.slice(headings.length).some((cell) => cell.trim())) {
      const reason = `it has more cells than the header: put quotes around a cell that has "${header.delimiter}" in it`;
      yield { line, reason, text: cells.join(header.delimiter) };
    } else if (!isEmptyRow(cells) && cells.some((cell, n) => cell.trim() && cell.trim() !== headings![n]))
      yield { line, record: Object.fromEntries(headings.map((heading, n) => [heading, cells[n]])) };
  }
}

function checkedHeadings(where: string, cells: string[], columns: string[]): string[] {
  const headings = cells.slice(0, cells.findLastIndex((cell) => cell.trim()) + 1).map((cell) => cell.trim());
  for (const column of columns) {
    const { length } = headings.filter((heading) => fieldKey(heading) === fieldKey(column));
    if (length !== 1)
      throw new UnreadableError(
        `${where} has ${length ? 'more than one' : 'no'} column "${column}": it has ${headings.join(', ').slice(0, 200)}`,
      );
  }
  return headings;
}
