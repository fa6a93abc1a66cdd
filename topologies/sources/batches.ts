import { asyncScheduler } from 'rxjs';
import type { LogRecord, Subscription } from '../../src/core/ports/log.js';

/**
 * A batch is committed and counted only at its end, so it is sized to take about `ms`. At that end the encoder is
 * idle, which much shorter batches would make costly.
 */
export const BATCH = { records: 64, bytes: 8 * 1024 * 1024, ms: 20_000 } as const;

/** Takes the records that are waiting, and never waits for more than the first. Batches start small, and grow. */
export class Batches {
  #size = 1;
  #last = { takenAt: 0, length: 0 };

  constructor(
    private readonly subscription: Subscription,
    private readonly most: number,
  ) {}

  /** The last batch must be done with. */
  async next(waitMs: number): Promise<LogRecord[]> {
    this.#resize();
    const records: LogRecord[] = [];
    for (let bytes = 0; records.length < this.#size && bytes < BATCH.bytes;) {
      // The log would not deliver again what is taken already, so an error is left to the next batch to meet.
      const record = await (records.length
        ? this.subscription.next(0).catch(() => undefined)
        : this.subscription.next(waitMs));
      if (!record) break;
      records.push(record);
      bytes += record.value.length;
    }
    this.#last = { takenAt: asyncScheduler.now(), length: records.length };
    return records;
  }

  #resize(): void {
    const { takenAt, length } = this.#last;
    if (!length) return;
    const fitting = Math.floor((length * BATCH.ms) / (asyncScheduler.now() - takenAt));
    this.#size = Math.max(1, Math.min(this.most, 2 * length, fitting));
    this.#last.length = 0;
  }
}
