import type { LogRecord } from '../../src/ports/log.js';
import type { Fetched, Position } from './reader.js';

/** How far a member has got in a partition that it owns. */
export class Cursor implements Position {
  /** Where the next fetch starts. */
  offset: number;
  committed: number;
  /** The offset after the last record fetched. Only transaction markers lie between it and `offset`. */
  #afterRecords: number;
  /** Fetched, and not yet handed out. */
  #records: LogRecord[] = [];

  constructor(
    readonly partition: number,
    committed: number,
  ) {
    this.offset = this.committed = this.#afterRecords = committed;
  }

  add({ records, next }: Fetched): void {
    this.#records = this.#records.concat(records);
    this.offset = next;
    const last = records.at(-1);
    if (last) this.#afterRecords = last.offset + 1;
  }

  take(): LogRecord | undefined {
    return this.#records.shift();
  }

  /**
   * The offset to commit once all records before `done` are handled, if that is a step forward. It passes trailing
   * transaction markers, which would otherwise count as lag for ever.
   */
  commitPoint(done: number): number | undefined {
    // Such a record was handed out before the partition moved away and back, and will come again.
    if (done > this.offset) return undefined;
    const point = done >= this.#afterRecords ? this.offset : done;
    return point > this.committed ? point : undefined;
  }
}
