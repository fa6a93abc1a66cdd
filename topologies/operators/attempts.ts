import { defer, ignoreElements, tap, type Observable } from 'rxjs';
import { TOPICS } from '../../schemas/topics.js';
import { digest } from '../../src/facts/identity.js';
import { OutageError } from '../../src/ports/errors.js';
import type { Checkpoints } from '../../src/ports/local-state.js';
import type { Log, LogRecord } from '../../src/ports/log.js';
import { BATCH } from './batches.js';
import { MAX_CRASHES } from './set-aside.js';

const MAX_POSTPONEMENTS = 3;

const keyOf = (name: string, { topic, partition }: LogRecord): string => `${name} ${topic} ${partition}`;

/** Notes on disk what one consumer is at, so that a record which takes the whole process down is set aside in the end. */
export class Attempts {
  /** The record that this process tried last. It has not died of it, even if a full disk kept it from noting so. */
  #last?: LogRecord;

  constructor(
    private readonly log: Log,
    private readonly checkpoints: Checkpoints,
  ) {}

  /** Takes the batch's last record of each partition. */
  beginBatch(lasts: LogRecord[]): void {
    this.checkpoints.set(
      Object.fromEntries(lasts.map((last) => [keyOf('batch end', last), last.offset + 1])),
    );
  }

  /** Such a batch was never committed, and may have taken its worker down. Only a record alone can be blamed. */
  wasInBatch(record: LogRecord): boolean {
    const toEnd = this.checkpoints.get(keyOf('batch end', record)) - record.offset;
    return toEnd > 0 && toEnd <= BATCH.records;
  }

  /** Runs `work` on a record alone, unless that has too often been the end of the process. */
  counting<T>(
    record: LogRecord,
    work: Observable<T>,
    giveUp: (reason: string) => Observable<T>,
  ): Observable<T> {
    const { checkpoints } = this;
    const [offsetKey, crashesKey] = [keyOf('attempted', record), keyOf('crashes', record)];
    const survive = (): void => {
      try {
        checkpoints.set({ [crashesKey]: 0 });
      } catch (error) {
        if (!(error instanceof OutageError)) throw error;
      }
    };
    return defer(() => {
      const isResumed = record !== this.#last && checkpoints.get(offsetKey) === record.offset;
      const crashes = isResumed ? checkpoints.get(crashesKey) : 0;
      if (crashes >= MAX_CRASHES)
        return this.#postpone(record) ?? giveUp(`it crashed the worker ${crashes} times`);
      // Count a crash in advance, and take it back on any end that this process lives to see.
      checkpoints.set({ [offsetKey]: record.offset, [crashesKey]: crashes + 1 });
      this.#last = record;
      return work.pipe(tap({ complete: survive, error: survive, unsubscribe: survive }));
    });
  }

  /**
   * A worker that is killed soon after each start dies on the same record each time, through no fault of that record.
   * So where order does not matter, it first goes to the back of its topic, a few times: once is too few for a worker
   * that is killed dozens of times in a row.
   */
  #postpone({ topic, offset, key, value }: LogRecord): Observable<never> | undefined {
    const [endKey, timesKey] = [`postponed ${digest(value)}`, `postponements ${digest(value)}`];
    const isRepeat = this.checkpoints.get(endKey) === offset + 1;
    const times = this.checkpoints.get(timesKey) + (isRepeat ? 0 : 1);
    if (TOPICS[topic].ordered || times > MAX_POSTPONEMENTS) return undefined;
    this.checkpoints.set({ [endKey]: offset + 1, [timesKey]: times });
    return defer(() => this.log.append(topic, [{ key, value }])).pipe(ignoreElements());
  }
}
