import type { LogRecord } from '../../src/core/ports/log.js';
import type { Fetched, FetchPosition } from './fetcher.js';

/** How far a member has got in a partition that it owns. */
export class Cursor implements FetchPosition {
  /** Where the next fetch starts. */
  offset: number;
  committed: number;
  #finished: number;
  /** The offset after the last record fetched. Only transaction markers lie between it and `offset`. */
  #afterRecords: number;
  /** Fetched, and not yet handed out. */
  #records: LogRecord[] = [];

  constructor(
    readonly partition: number,
    committed: number,
  ) {
    this.offset = this.committed = this.#finished = this.#afterRecords = committed;
  }

  add({ records, next }: Fetched): void {
    const wanted = records.filter(({ offset }) => offset >= this.#finished);
    this.#records = this.#records.concat(wanted);
    this.offset = Math.max(this.offset, next);
    const last = wanted.at(-1);
    if (last) this.#afterRecords = last.offset + 1;
  }

  take(): LogRecord | undefined {
    return this.#records.shift();
  }

  /** Notes that all records before `offset` are handled, though an earlier cursor may have handed them out. */
  finish(offset: number): void {
    this.#finished = Math.max(this.#finished, offset);
    this.offset = Math.max(this.offset, offset);
    this.#records = this.#records.filter((record) => record.offset >= offset);
  }

  /**
   * The offset to commit, if that is a step forward. It passes trailing transaction markers, which would otherwise
   * count as lag for ever.
   */
  commitPoint(): number | undefined {
    const point = this.#finished >= this.#afterRecords ? this.offset : this.#finished;
    return point > this.committed ? point : undefined;
  }
}
