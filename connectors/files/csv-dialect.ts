import type { Options } from 'csv-parse';
import { fieldKey } from '../../src/parse/record.js';

const DELIMITERS = [',', ';', '\t', '|'];
/** A file of one column has none, whatever its cells hold. */
const NO_DELIMITER = '\u001F';
/** A title and some notes may stand above the header. */
const HEADER_WITHIN_LINES = 30;
const QUOTED = /(?<=^\uFEFF?|[,;\t| ])"[^"]*"?/g;

export const UNCLOSED_QUOTE = 'a quote is never closed: write a quote within a quoted cell twice, as ""';

/** A line that may be the header, parted by the delimiter that gives it the most cells. */
export interface TopLine {
  line: number;
  offset: number;
  delimiter: string;
  cells: string[];
}

/** What the parser gives for a row. */
export interface RawRow {
  record: string[];
  raw: string;
}

export function topLines(text: string): TopLine[] {
  const lines: TopLine[] = [];
  for (const { 0: written, index: offset } of text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    const plain = written.replace(QUOTED, (cell) => cell.replace(/[,;\t|]/g, ' '));
    const [widest] = DELIMITERS.map((delimiter) => ({ delimiter, cells: plain.split(delimiter) })).sort(
      (a, b) => b.cells.length - a.cells.length,
    );
    const { cells, delimiter } = widest!;
    const line = lines.length + 1;
    lines.push({ line, offset, cells, delimiter: cells.length > 1 ? delimiter : NO_DELIMITER });
    if (line === HEADER_WITHIN_LINES) break;
  }
  return lines;
}

export function headerAmong(lines: TopLine[], columns: readonly string[]): TopLine | undefined {
  return lines.find(({ cells }) => columns.every((name) => cells.map(fieldKey).includes(fieldKey(name))));
}

/** For the text from the header on. Stray quotes are let be, since prose has many. */
export function parserOptions({ delimiter }: TopLine, take: (row: RawRow) => void): Options {
  return {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    ltrim: true,
    relax_column_count: true,
    relax_quotes: true,
    raw: true,
    on_record: (row) => void take(row as unknown as RawRow),
  };
}

/** Whether a quote has opened a cell by mistake, and swallowed the next rows. */
export function isSwallowing({ record, raw }: RawRow): boolean {
  let from = 0;
  return record.some(
    (cell) => /[\r\n]/.test(cell) && (from = raw.indexOf(`"${cell.replaceAll('"', '""')}"`, from)) < 0,
  );
}

export const linesIn = ({ record }: RawRow): number => record.join().split(/\r\n?|\n/).length;

/** A table that was copied out of Markdown ends in its code fence. */
export const isEmptyRow = (cells: string[]): boolean =>
  cells.every((cell) => ['', '```'].includes(cell.trim()));
