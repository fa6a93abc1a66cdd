import { finished } from 'node:stream/promises';
import { parse } from 'csv-parse';
import { MAX_MESSAGE_BYTES } from '../../schemas/topics.js';
import { UnreadableError, UnsupportedError, type BadItem } from '../../src/core/ports/input.js';
import { fieldKey } from '../../src/parse/record.js';
import { decodeUtf8 } from './utf8.js';

const DELIMITERS = [',', ';', '\t', '|'];
/** A file of one column has none, whatever its cells hold. */
const NO_DELIMITER = '\u001F';
/** A title and some notes may stand above the header. */
const HEADER_WITHIN_LINES = 30;
const LINE_BREAK = /\r\n?|\n/g;

export type Row = { line: number } & ({ record: object } | BadItem);

interface Header {
  line: number;
  offset: number;
  delimiter: string;
}

function findHeader(name: string, head: string, column: string): Header {
  const lines = [...head.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)].slice(0, HEADER_WITHIN_LINES);
  const readings = lines.map(({ 0: text, index: offset }, n) => {
    const [cells = [], delimiter = ''] = DELIMITERS.map((one) => [text.split(one), one] as const).sort(
      ([a], [b]) => b.length - a.length,
    )[0]!;
    return { cells, line: n + 1, offset, delimiter: cells.length > 1 ? delimiter : NO_DELIMITER };
  });
  const header = readings.find(({ cells }) => cells.some((cell) => fieldKey(cell) === fieldKey(column)));
  if (header) return header;
  const headings =
    readings.find(({ cells }) => cells.filter(fieldKey).length > 1)?.cells ?? readings[0]!.cells;
  throw new UnsupportedError(
    `${name} has no column "${column}", but ${headings
      .map((cell) => cell.trim())
      .join(', ')
      .slice(0, 200)}: name the one to read, as in --fields text=NAME`,
  );
}

/** Stray quotes are let be, since prose has many. But one that opens a cell by mistake would swallow the next rows. */
function isSwallowing(cells: string[], raw: string): boolean {
  return cells.some((cell) => /[\r\n]/.test(cell) && !raw.includes(`"${cell.replaceAll('"', '""')}"`));
}

async function* cellsOf(
  name: string,
  bytes: AsyncIterable<Buffer>,
  header: Header,
): AsyncGenerator<{ line: number; cells: string[] }> {
  const ready: { record: string[]; raw: string }[] = [];
  let [line, toSkip, waiting] = [header.line, header.offset, 0];
  const refuse = (reason: string): never => {
    throw new UnreadableError(`${name} line ${line}: ${reason}`);
  };
  const unclosed = (): never =>
    refuse('a quote is never closed: write a quote within a quoted cell twice, as ""');
  const parser = parse({
    delimiter: header.delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    ltrim: header.delimiter !== '\t',
    relax_column_count: true,
    relax_quotes: true,
    raw: true,
    on_record: (row) => void ready.push(row as unknown as (typeof ready)[number]),
  });
  const ended = finished(parser.resume()).then(
    () => true,
    () => false,
  );
  function* take(): Generator<{ line: number; cells: string[] }> {
    for (const { record: cells, raw } of ready.splice(0)) {
      if (isSwallowing(cells, raw)) unclosed();
      yield { line, cells };
      [line, waiting] = [line + 1 + (cells.join().match(LINE_BREAK)?.length ?? 0), 0];
    }
  }

  for await (const text of decodeUtf8(bytes, () => refuse('it is not UTF-8 text: save it as "CSV UTF-8"'))) {
    const chunk = text.slice(toSkip).replace(/^\uFEFF/, '');
    toSkip = Math.max(0, toSkip - text.length);
    if ((waiting += chunk.length) > MAX_MESSAGE_BYTES)
      refuse('the row is over 13 MiB, or a quote is never closed');
    const failure = await new Promise((resolve) => parser.write(chunk, resolve));
    yield* take();
    if (failure) unclosed();
  }
  parser.end();
  const isWhole = await ended;
  yield* take();
  if (!isWhole) unclosed();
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
    } else if (cells.some((cell, n) => cell.trim() && cell.trim() !== headings![n]))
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
