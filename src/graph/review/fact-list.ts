import { CsvError, parse } from 'csv-parse/sync';
import { z } from 'zod';
import { UsageError } from '../../core/ports/errors.js';
import type { GraphBrowser } from '../../core/ports/graph.js';

export interface ListedFact {
  id: string;
  /** What the list gives as its verdict, which may be empty. Absent for a bare id. */
  verdict?: string;
}

const ID = /^\s*"?([\da-f]{32})\b/i;
const LINE_BREAKS = ['\r\n', '\n', '\r'];
const Row = z.object({ id: z.string(), verdict: z.string().nullish() });

const plain = (cell = ''): string => cell.trim().toLowerCase();
const isIdHeading = (cell: string): boolean => /^"?id"?$/.test(plain(cell));
/** A spreadsheet writes an empty row as its separators. */
const isBlank = (line: string): boolean => !/[^\s,;]/.test(line);

function idIn(text: string | undefined, line: number): string {
  const id = ID.exec(text ?? '')?.[1];
  if (id) return id.toLowerCase();
  throw new UsageError(
    `Line ${line} of the input has no fact's id: give ids, JSON lines, or CSV with a column named id`,
  );
}

/** PowerShell and Excel may write UTF-16. Ids are ASCII, so any encoding of one byte a letter does as UTF-8. */
function decoded(bytes: Buffer): string {
  const mark = bytes.subarray(0, 2).toString('hex');
  return new TextDecoder(mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8').decode(bytes);
}

function fromJson(text: string, line: number): ListedFact[] {
  let rows: z.infer<typeof Row>[];
  try {
    rows = Row.array().parse([JSON.parse(text)].flat());
  } catch {
    throw new UsageError(
      `Line ${line} of the input is not whole JSON with a fact's "id": give one object a line, as "jq -c" does, or an array`,
    );
  }
  return rows.map(({ id, verdict }) => ({ id: idIn(id, line), verdict: verdict ?? '' }));
}

function fromLines(text: string): ListedFact[] {
  return text.split(/\r\n?|\n/).flatMap((line, i) => {
    if (isBlank(line) || isIdHeading(line)) return [];
    return /^\s*[{[]/.test(line) ? fromJson(line, i + 1) : [{ id: idIn(line, i + 1) }];
  });
}

function fromCsv(text: string, delimiter: string): ListedFact[] {
  const listed: ListedFact[] = [];
  // With no header, the id comes first.
  let header: string[] | undefined;
  const take = (cells: string[], { lines }: { lines: number }): null => {
    if (cells.every(isBlank)) return null;
    const names = cells.map(plain);
    if (names.includes('id') && !cells.some((cell) => ID.test(cell))) header = names;
    else {
      const verdict = header ? cells[header.indexOf('verdict')] : names.find((name) => name === 'rejected');
      listed.push({ id: idIn(cells[header?.indexOf('id') ?? 0], lines), verdict: plain(verdict) });
    }
    return null;
  };
  try {
    parse(text, {
      delimiter,
      record_delimiter: LINE_BREAKS,
      relax_column_count: true,
      relax_quotes: true,
      on_record: take,
    });
  } catch (error) {
    throw error instanceof CsvError ? new UsageError(`The input is not whole CSV: ${error.message}`) : error;
  }
  return listed;
}

/** The one that parts a header into columns of which one is `id`, or else the first in the line. */
function delimiterOf(line: string): string | undefined {
  const fitting = [',', ';', '\t'].find((one) => line.includes(one) && line.split(one).some(isIdHeading));
  return fitting ?? /[,;\t]/.exec(line)?.[0];
}

/** The facts of a list of ids, of JSON lines, or of CSV as `export` writes it or a spreadsheet saves it. */
export function readFactList(bytes: Buffer): ListedFact[] {
  // Excel takes the delimiter from such a first line.
  const text = decoded(bytes).replace(/^sep=.(?=[\r\n])/i, '');
  const first = text.match(/[^\r\n]+/g)?.find((line) => !isBlank(line)) ?? '';
  if (first.trim() === '[') return fromJson(text, 1);
  if (/^\s*[{[]/.test(first)) return fromLines(text);
  const delimiter = delimiterOf(first);
  return delimiter ? fromCsv(text, delimiter) : fromLines(text);
}

/**
 * The facts that accepting a list must pass over: those that are rejected, in the list or since it was made. Bare ids,
 * and a list of nothing but rejected facts, mean to overturn the verdict.
 */
export async function rejectedAmong(
  listed: readonly ListedFact[],
  graph: GraphBrowser,
): Promise<Set<string>> {
  const rows = listed.filter(({ verdict }) => verdict !== undefined);
  if (rows.every(({ verdict }) => verdict === 'rejected')) return new Set();
  const stored = await graph.facts(rows.map(({ id }) => id));
  return new Set([...rows, ...stored].filter(({ verdict }) => verdict === 'rejected').map(({ id }) => id));
}
