import { statSync } from 'node:fs';
import type { Logger } from '../../src/core/ports/logger.js';
import { readBytes, STDIN } from '../files/bytes.js';
import { installedBunzip2 } from '../files/bzip2-programs.js';
import { gunzip, type Unpack } from '../files/compression.js';

/** Each is a trip from another thread, and at zlib's own size the trips cost more than the unpacking. */
const UNPACKED_CHUNK_BYTES = 1024 * 1024;
/** A smaller bzip2 file is unpacked in a minute or two, by any means. */
const LARGE_BZIP2_BYTES = 50_000_000;

/** A dump's bytes, unpacked by the fastest means at hand. */
export class DumpBytes {
  /** Of the file, and 0 for a pipe. */
  readonly #size: number;
  #read = 0;
  #since?: { read: number; time: number };

  constructor(
    private readonly path: string,
    private readonly logger: Logger,
  ) {
    this.#size = path === STDIN ? 0 : statSync(path).size;
  }

  read(): AsyncGenerator<Buffer> {
    return readBytes(this.path, {
      onRead: (bytes) => (this.#read += bytes),
      unpackerFor: (extension) =>
        extension === '.gz' ? (bytes) => gunzip(bytes, UNPACKED_CHUNK_BYTES) : this.#bunzip2(),
    });
  }

  /** How much is read, and how long the rest would take at the pace since the first call that was `atPace`. */
  progress(atPace: boolean): string {
    if (!this.#size) return `${Math.round(this.#read / 1e6)} MB`;
    const share = `${((100 * this.#read) / this.#size).toFixed(1)}%`;
    if (!atPace) return share;
    const { read, time } = (this.#since ??= { read: this.#read, time: Date.now() });
    if (read === this.#read) return share;
    const minutes = Math.ceil(
      (((Date.now() - time) / 60_000) * (this.#size - this.#read)) / (this.#read - read),
    );
    return `${share}, about ${minutes < 120 ? `${minutes} min` : `${Math.round(minutes / 60)} h`} to go`;
  }

  #bunzip2(): Unpack | undefined {
    if (this.#size && this.#size < LARGE_BZIP2_BYTES) return undefined;
    const { program, unpack } = installedBunzip2() ?? {};
    if (program !== 'lbzip2')
      this.logger.warn(
        'On one core, bzip2 is many times slower than gzip: for a whole dump, install lbzip2 or download the .gz',
      );
    return unpack;
  }
}
