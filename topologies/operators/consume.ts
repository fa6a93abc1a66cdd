import {
  concat,
  concatMap,
  defer,
  EMPTY,
  from,
  ignoreElements,
  of,
  switchMap,
  tap,
  type Observable,
} from 'rxjs';
import type { Topic } from '../../schemas/topics.js';
import type { Checkpoints } from '../../src/ports/local-state.js';
import type { Log, LogRecord, Subscription } from '../../src/ports/log.js';
import type { StreamEvent } from '../events.js';
import { BATCH, Batches, orOneByOne } from './batches.js';
import type { Ended } from './feed.js';
import { pull } from './pull.js';
import { deadLetter, MAX_CRASHES, settingAside, type SetAside } from './set-aside.js';
import { waitOutOutages } from './wait-out-outages.js';

const POLL_MS = 200;

export interface Consumer {
  topic: Topic;
  group: string;
  upstreamEnded: Ended;
  /** Its effects must be safe to repeat. */
  handle: (record: LogRecord) => Observable<StreamEvent>;
  /** Does what `handle` would for each of several records that were waiting, at less cost. */
  handleBatch?: (records: LogRecord[]) => Observable<StreamEvent>;
  /** Runs after each record or batch is committed, and after each poll that found none. */
  between?: Observable<StreamEvent>;
}

interface Ports {
  log: Log;
  checkpoints: Checkpoints;
}

/**
 * Handles a topic's records in order, and commits each only once its handler has completed. An outage is waited out,
 * and a bad record becomes a dead letter. Completes when the upstream has ended and no lag is left.
 */
export function consume(ports: Ports, consumer: Consumer): Observable<StreamEvent> {
  const { log } = ports;
  const { topic, group, upstreamEnded, handleBatch, between = EMPTY } = consumer;
  const setAside = settingAside();

  function consuming(subscription: Subscription): Observable<StreamEvent> {
    const batches = new Batches(subscription, handleBatch ? BATCH.records : 1);
    const poll = async (): Promise<IteratorResult<LogRecord[]>> => {
      const ended = upstreamEnded();
      const records = await batches.next(POLL_MS);
      return {
        value: records,
        done: !records.length && ended && (await log.progress(topic, group)).lag === 0,
      };
    };
    const commit = (record: LogRecord): Observable<StreamEvent> =>
      defer(() => subscription.commit(record)).pipe(ignoreElements(), waitOutOutages);

    const alone = (record: LogRecord): Observable<StreamEvent> => {
      // A listener may stop the stream at a dead letter, and must not meet the same one at the next start.
      const settled = (event: StreamEvent): Observable<StreamEvent> =>
        event.type === 'dead-letter' ? concat(commit(record), of(event)) : of(event);
      return concat(guarded(ports, consumer, record, setAside).pipe(concatMap(settled)), commit(record));
    };
    const process = (records: LogRecord[]): Observable<StreamEvent> => {
      if (!handleBatch || records.length < 2 || records.some((record) => wasInBatch(ports, record)))
        return from(records).pipe(concatMap(alone));
      const lasts = [...new Map(records.map((record) => [record.partition, record])).values()];
      const together = defer(() => {
        ports.checkpoints.set(Object.fromEntries(lasts.map((last) => [batchKey(last), last.offset + 1])));
        return handleBatch(records);
      });
      return concat(together, ...lasts.map(commit)).pipe(orOneByOne(records, alone), waitOutOutages);
    };

    return concat(
      pull(poll, (records) => concat(process(records), between)).pipe(waitOutOutages),
      defer(() => subscription.close()).pipe(ignoreElements()),
    );
  }
  // A subscription that is cut short is closed with its log.
  return defer(() => log.subscribe(topic, group)).pipe(switchMap(consuming), waitOutOutages);
}

const batchKey = ({ topic, partition }: LogRecord): string => `batch end ${topic} ${partition}`;

/** Such a batch was never committed, and may have taken its worker down. Only a record alone can be blamed. */
function wasInBatch({ checkpoints }: Ports, record: LogRecord): boolean {
  const toEnd = checkpoints.get(batchKey(record)) - record.offset;
  return toEnd > 0 && toEnd <= BATCH.records;
}

/** Counts a record's attempts on disk, so that one which takes the whole process down is set aside in the end. */
function guarded(
  { log, checkpoints }: Ports,
  { handle }: Consumer,
  record: LogRecord,
  setAside: SetAside,
): Observable<StreamEvent> {
  const { topic, partition, offset, value } = record;
  const giveUp = (reason: string): Observable<StreamEvent> =>
    deadLetter(log, { topic, partition, offset }, reason, value.toString());
  const [offsetKey, crashesKey] = [`attempted ${topic} ${partition}`, `crashes ${topic} ${partition}`];
  return defer(() => {
    const crashes = checkpoints.get(offsetKey) === offset ? checkpoints.get(crashesKey) : 0;
    if (crashes >= MAX_CRASHES) return giveUp(`it crashed the worker ${crashes} times`);
    // Count a crash in advance, and take it back on any end that this process lives to see.
    checkpoints.set({ [offsetKey]: offset, [crashesKey]: crashes + 1 });
    const survive = (): void => checkpoints.set({ [crashesKey]: 0 });
    return defer(() => handle(record)).pipe(
      setAside(giveUp),
      tap({ complete: survive, error: survive, unsubscribe: survive }),
    );
  }).pipe(waitOutOutages);
}
