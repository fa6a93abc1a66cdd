import { isUtf8 } from 'node:buffer';
import { MAX_MESSAGE_BYTES } from '../../schemas/topics.js';
import { readBytes } from './bytes.js';

export interface Line {
  /** Counts from 1, blank lines included. */
  number: number;
  text: string;
  /** The line was over the limit, and `text` is only its start. */
  truncated: boolean;
  /** Its bytes are not UTF-8 text, so `text` is not what was meant. */
  garbled: boolean;
}

const [LF, CR] = [0x0a, 0x0d];

/** Drops a byte order mark, also where files were joined by `cat`. */
const utf8 = new TextDecoder();

/**
 * The lines of a UTF-8 file that are not blank, read as they are asked for. `-` is standard input.
 * Throws `UsageError` if the file cannot be read or unpacked.
 */
export function readLines(path: string, maxLineBytes = MAX_MESSAGE_BYTES): AsyncGenerator<Line> {
  return splitLines(readBytes(path), maxLineBytes);
}

function lineOf(number: number, pieces: Buffer[], maxLineBytes: number): Line {
  const whole = Buffer.concat(pieces);
  const bytes = whole.at(-1) === CR ? whole.subarray(0, -1) : whole;
  const truncated = bytes.length > maxLineBytes;
  const garbled = !truncated && (!isUtf8(bytes) || bytes.includes(0));
  return { number, text: utf8.decode(bytes.subarray(0, maxLineBytes)), truncated, garbled };
}

/** A line that is too long is given as soon as that is known, since its end may be very far off. */
export async function* splitLines(
  chunks: AsyncIterable<Buffer>,
  maxLineBytes = MAX_MESSAGE_BYTES,
): AsyncGenerator<Line> {
  let pieces: Buffer[] = [];
  let [size, number] = [0, 1];
  // One byte past the limit may be the CR of a line that just fits.
  const isGiven = (): boolean => size > maxLineBytes + 1;
  const take = (): Line[] => {
    const line = lineOf(number, pieces, maxLineBytes);
    pieces = [];
    return line.truncated || /\S/.test(line.text) ? [line] : [];
  };

  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length;) {
      const end = chunk[start] === LF ? start : chunk.indexOf(LF, start);
      if (end !== start && !isGiven()) {
        const piece = chunk.subarray(start, end < 0 ? undefined : end);
        pieces.push(piece);
        size += piece.length;
      }
      if (pieces.length && (end >= 0 || isGiven())) yield* take();
      if (end < 0) break;
      [start, size, number] = [end + 1, 0, number + 1];
    }
  }
  yield* take();
}
