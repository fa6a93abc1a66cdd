import {
  concat,
  concatMap,
  defer,
  EMPTY,
  from,
  ignoreElements,
  merge,
  of,
  switchMap,
  type Observable,
} from 'rxjs';
import type { Topic } from '../../schemas/topics.js';
import { keepingArrival } from '../../src/log/arrival.js';
import type { LogRecord, Subscription } from '../../src/core/ports/log.js';
import type { StreamEvent } from '../events.js';
import { Attempts, type ConsumerPorts } from './attempts.js';
import { BATCH, Batches } from './batches.js';
import type { Ended } from './feed.js';
import { pull } from './pull.js';
import { puttingOff, sendToBack } from './put-off.js';
import { deadLetter, orOneByOne, settingAside } from './set-aside.js';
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

/**
 * Handles a topic's records in order, and commits each only once its handler has completed. An outage is waited out,
 * and a bad record becomes a dead letter. Completes when the upstream has ended and no lag is left.
 */
export function consume(ports: ConsumerPorts, consumer: Consumer): Observable<StreamEvent> {
  const { log } = ports;
  const { topic, group, upstreamEnded, handle, handleBatch, between = EMPTY } = consumer;
  const setAside = settingAside();
  const attempts = new Attempts(ports, group);

  function guarded(record: LogRecord): Observable<StreamEvent> {
    const { partition, offset, key } = record;
    const giveUp = (reason: string): Observable<StreamEvent> =>
      deadLetter(log, { topic, partition, offset }, reason, keepingArrival(record).value.toString());
    const work = defer(() => handle(record)).pipe(setAside(giveUp));
    return attempts.counting(record, work, giveUp).pipe(
      puttingOff(key, () => sendToBack(log, group, record)),
      waitOutOutages,
    );
  }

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
      return concat(guarded(record).pipe(concatMap(settled)), commit(record));
    };
    const process = (records: LogRecord[]): Observable<StreamEvent> => {
      if (!handleBatch || records.length < 2 || records.some((record) => attempts.wasInBatch(record)))
        return from(records).pipe(concatMap(alone));
      const lasts = [...new Map(records.map((record) => [record.partition, record])).values()];
      const together = defer(() => {
        attempts.beginBatch(lasts);
        return handleBatch(records);
      });
      return concat(together.pipe(orOneByOne(records, alone), waitOutOutages), merge(...lasts.map(commit)));
    };

    return concat(
      pull(poll, (records) => concat(process(records), between)).pipe(waitOutOutages),
      defer(() => subscription.close()).pipe(ignoreElements()),
    );
  }
  // A subscription that is cut short is closed with its log.
  return defer(() => log.subscribe(topic, group)).pipe(switchMap(consuming), waitOutOutages);
}
