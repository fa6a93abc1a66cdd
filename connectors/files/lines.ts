import { MAX_MESSAGE_BYTES } from '../../schemas/topics.js';
import type { Line } from '../../src/ports/input.js';
import { readBytes } from './bytes.js';

const [LF, CR] = [0x0a, 0x0d];

/** Drops a byte order mark, also where files were joined by `cat`. */
const utf8 = new TextDecoder();

/**
 * The lines of a UTF-8 file that are not blank, read as they are asked for. `-` is standard input.
 * Throws `UsageError` if the file cannot be read or unpacked.
 */
export async function* readLines(path: string, maxLineBytes = MAX_MESSAGE_BYTES): AsyncGenerator<Line> {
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
    [pieces, size] = [[], 0];
    number++;
    return truncated || /\S/.test(text) ? [{ number, text, truncated }] : [];
  };

  for await (const chunk of readBytes(path)) {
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
