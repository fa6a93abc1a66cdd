import { UsageError } from '../../src/core/ports/errors.js';
import { MAX_ENTITY_BYTES, type Fault, type ParsedBlock } from './dump-lines.js';

const LF = 0x0a;
const FORM = 'a Wikidata JSON dump has one entity a line, as `jq -c` writes them';

/** How far a dump has been read. */
export interface Position {
  lines: number;
  /** The last that is not blank. */
  lastLine: number;
  isInArray: boolean;
  kept: number;
  skipped: number;
}

export const START: Position = { lines: 0, lastLine: 0, isInArray: false, kept: 0, skipped: 0 };

/** In memory of its own, which can be handed to another thread. */
function joined(pieces: Buffer[], size: number): Buffer {
  const block = Buffer.allocUnsafeSlow(size);
  pieces.reduce((start, piece) => start + piece.copy(block, start), 0);
  return block;
}

/**
 * Cuts a dump at the first line's end after each `blockBytes`, so the same content always makes the same blocks. It ends
 * within a line that is too long, whose end may be very far off.
 */
export async function* blocksOf(chunks: AsyncIterable<Buffer>, blockBytes: number): AsyncGenerator<Buffer> {
  let [pieces, size] = [[] as Buffer[], 0];
  for await (let chunk of chunks) {
    for (let end; (end = chunk.indexOf(LF, Math.max(0, blockBytes - size)) + 1);) {
      yield joined([...pieces, chunk.subarray(0, end)], size + end);
      [pieces, size, chunk] = [[], 0, chunk.subarray(end)];
    }
    pieces.push(chunk);
    size += chunk.length;
    // One byte past the limit may be the CR of a line that just fits.
    if (size > blockBytes + MAX_ENTITY_BYTES + 1) break;
  }
  if (size) yield joined(pieces, size);
}

function refusal(path: string, line: number, fault: Fault, detail?: string): UsageError {
  if (fault === 'garbled')
    return new UsageError(
      `${path} is not UTF-8 text at line ${line}: give a .json, .gz or .bz2 dump in UTF-8`,
    );
  const reason = {
    long: `is over ${MAX_ENTITY_BYTES} bytes`,
    broken: `is not complete JSON (${detail})`,
    foreign: 'is no entity, as it lacks an "id" such as "Q42"',
  }[fault];
  return new UsageError(`${path}:${line}: the line ${reason}; ${FORM}`);
}

function cutShort(path: string, line: number): UsageError {
  return new UsageError(
    `${path} is cut short after line ${line}, as its array has no closing "]": download it again. ` +
      'If you meant to take only the start of a dump, add a last line of "]"',
  );
}

/** The position after the next block of a dump, in array form or as JSON lines. A bad line throws `UsageError`. */
export function advance(path: string, before: Position, block: ParsedBlock): Position {
  const inDump = (line: number): number => (line ? before.lines + line : before.lastLine);
  let { isInArray } = before;
  for (const { after, opens, closes } of block.brackets) {
    if (opens && isInArray) throw cutShort(path, inDump(after));
    isInArray = !closes;
  }
  if (block.fault) throw refusal(path, inDump(block.lines), block.fault, block.reason);
  return {
    lines: before.lines + block.lines,
    lastLine: inDump(block.lastLine),
    isInArray,
    kept: before.kept + block.rows.length,
    skipped: before.skipped + block.skipped,
  };
}

/** Throws `UsageError` for an array that never ends: every item after the cut would pass for one that Wikidata lacks. */
export function assertWhole(path: string, { isInArray, lastLine }: Position): void {
  if (isInArray) throw cutShort(path, lastLine);
  if (!lastLine) throw new UsageError(`${path} is empty; ${FORM}`);
}
