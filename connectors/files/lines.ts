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

export async function* splitLines(
  chunks: AsyncIterable<Buffer>,
  maxLineBytes = MAX_MESSAGE_BYTES,
): AsyncGenerator<Line> {
  let pieces: Buffer[] = [];
  let [size, number] = [0, 0];

  const add = (piece: Buffer): void => {
    // One byte past the limit is kept, since it may be the CR of a line that just fits.
    if (size <= maxLineBytes) pieces.push(piece.subarray(0, maxLineBytes + 1 - size));
    size += piece.length;
  };
  const finish = (): Line[] => {
    const bytes = Buffer.concat(pieces);
    const length = size === bytes.length && bytes.at(-1) === CR ? size - 1 : size;
    const text = utf8.decode(bytes.subarray(0, Math.min(length, maxLineBytes)));
    const truncated = length > maxLineBytes;
    const garbled = !truncated && (!isUtf8(bytes) || bytes.includes(0));
    [pieces, size] = [[], 0];
    number++;
    return truncated || /\S/.test(text) ? [{ number, text, truncated, garbled }] : [];
  };

  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(LF); end >= 0; end = chunk.indexOf(LF, start)) {
      add(chunk.subarray(start, end));
      start = end + 1;
      for (const line of finish()) yield line;
    }
    add(chunk.subarray(start));
  }
  yield* finish();
}
