import { concat, concatMap, defer, finalize, of, tap } from 'rxjs';
import type { MonoTypeOperatorFunction, Observable } from 'rxjs';
import { OutageError } from '../../src/core/ports/errors.js';
import type { Checkpoints } from '../../src/core/ports/local-state.js';
import type { Log, LogRecord } from '../../src/core/ports/log.js';
import type { MemoryWatch } from '../../src/core/ports/memory-watch.js';
import { notice, type StreamEvent } from '../events.js';
import { MAX_ATTEMPTS, type Reject } from '../operators/dead-letter.js';
import { requeue } from '../operators/postpone.js';
import { BATCH } from './batches.js';

export interface ConsumerPorts {
  log: Log;
  checkpoints: Checkpoints;
  /** Without it, no record is ever blamed for its worker's death. */
  memory?: MemoryWatch;
}

const watchOf = ({ topic, partition }: LogRecord): string => `${topic}-${partition}`;
const nameOf = ({ topic, offset, key }: LogRecord): string =>
  `${topic} offset ${offset}${key && ` (${key})`}`;
const keyOf = (name: string, { topic, partition }: LogRecord): string => `${name} ${topic} ${partition}`;

/** Notes on disk what one consumer is at, so that a record which takes the whole process down does not hold up the rest. */
export class CrashGuard {
  /** The record that this process tried last. It has not died of it, even if a full disk kept it from noting so. */
  #last?: LogRecord;

  constructor(
    private readonly ports: ConsumerPorts,
    private readonly group: string,
  ) {}

  /** Takes the batch's last record of each partition. */
  beginBatch(lasts: LogRecord[]): void {
    this.ports.checkpoints.set(
      Object.fromEntries(lasts.map((last) => [keyOf('batch end', last), last.offset + 1])),
    );
  }

  /** Such a batch was never committed, and may have taken its worker down. Only a record alone can be blamed. */
  wasInBatch(record: LogRecord): boolean {
    const toEnd = this.ports.checkpoints.get(keyOf('batch end', record)) - record.offset;
    return toEnd > 0 && toEnd <= BATCH.records;
  }

  /**
   * Runs the work on a record alone, unless that has too often been the end of the process. A kill looks just like a
   * crash, so the record is rejected only if it was seen to use up the memory. Otherwise it is requeued.
   */
  guard(record: LogRecord, reject: Reject): MonoTypeOperatorFunction<StreamEvent> {
    const { checkpoints, memory } = this.ports;
    const [offsetKey, deathsKey] = [keyOf('attempted', record), keyOf('crashes', record)];
    const survive = (): void => {
      try {
        checkpoints.set({ [deathsKey]: 0 });
      } catch (error) {
        if (!(error instanceof OutageError)) throw error;
      }
    };
    const attempt = (work: Observable<StreamEvent>, deaths: number): Observable<StreamEvent> =>
      defer(() => {
        // Count a death in advance, and take it back on any end that this process lives to see.
        checkpoints.set({ [offsetKey]: record.offset, [deathsKey]: deaths + 1 });
        this.#last = record;
        return (deaths ? this.#watched(record, work) : work).pipe(
          tap({ complete: survive, error: survive, unsubscribe: survive }),
        );
      });
    return (work) =>
      defer(() => {
        const isResumed = record !== this.#last && checkpoints.get(offsetKey) === record.offset;
        const deaths = isResumed ? checkpoints.get(deathsKey) : 0;
        if (deaths < MAX_ATTEMPTS) return attempt(work, deaths);
        if (memory?.ranOut(watchOf(record)))
          return reject('it used up the memory of the worker: split the page, or give the worker more');
        const told = (outcome: string): Observable<StreamEvent> =>
          of(notice(`The worker died ${deaths} times at ${nameOf(record)}, which is ${outcome}`));
        return defer(() => requeue(this.ports.log, this.group, record)).pipe(
          concatMap((isSent) =>
            isSent ? told('postponed') : concat(told('tried again'), attempt(work, deaths)),
          ),
        );
      });
  }

  #watched<T>(record: LogRecord, work: Observable<T>): Observable<T> {
    const { memory } = this.ports;
    if (!memory) return work;
    return defer(() => memory.start(watchOf(record))).pipe(
      concatMap((watch) => work.pipe(finalize(() => watch.stop()))),
    );
  }
}
