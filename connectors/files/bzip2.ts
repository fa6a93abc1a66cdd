import { createRequire } from 'node:module';

type Bits = ((count: number) => number) & { bytesRead: number };

interface Decoder {
  /** Gives the stream's level, which is its block size in units of 100 kB. */
  header(bits: Bits): number;
  /** Unpacks a block. Gives the stream's checksum so far, or null at its end. */
  decompress(
    bits: Bits,
    put: (byte: number) => void,
    work: Int32Array,
    size: number,
    sum: number,
  ): number | null;
}

// The library's own stream unpacks all the blocks that it holds at once, and 50 bytes can be a block of 45 MB.
const require = createRequire(import.meta.url);
const decoder = require('unbzip2-stream/lib/bzip2.js') as Decoder;
const bitsOf = require('unbzip2-stream/lib/bit_iterator.js') as (next: () => Buffer | undefined) => Bits;

const LEVEL_BYTES = 100_000;
/** What packing may add to a block, and the start of the next. */
const MARGIN_BYTES = 25_000;
const CHUNK_BYTES = 64 * 1024;

/** Unpacks the streams of a file, a block at a time. Throws if they are damaged or cut short. */
export async function* bunzip2(file: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const waiting: Buffer[] = [Buffer.alloc(0)];
  const bits = bitsOf(() => waiting.shift());
  const work = new Int32Array(9 * LEVEL_BYTES);
  let [received, size] = [0, 0];
  let sum: number | null = null;

  function nextBlock(): Buffer[] {
    if (sum === null) [size, sum] = [decoder.header(bits) * LEVEL_BYTES, 0];
    const full: Buffer[] = [];
    let [chunk, length] = [Buffer.allocUnsafe(CHUNK_BYTES), 0];
    const put = (byte: number): void => {
      chunk[length++] = byte;
      if (length < CHUNK_BYTES) return;
      full.push(chunk);
      [chunk, length] = [Buffer.allocUnsafe(CHUNK_BYTES), 0];
    };
    sum = decoder.decompress(bits, put, work, size, sum);
    return length ? [...full, chunk.subarray(0, length)] : full;
  }

  for await (const chunk of file) {
    if (chunk.length) waiting.push(chunk);
    received += chunk.length;
    while (received - bits.bytesRead >= work.length + MARGIN_BYTES) yield* nextBlock();
  }
  while (received > bits.bytesRead || sum !== null) yield* nextBlock();
}
