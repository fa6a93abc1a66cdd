import { concat, concatMap, defer, EMPTY, ignoreElements, of, switchMap, tap, type Observable } from 'rxjs';
import type { Topic } from '../../schemas/topics.js';
import type { Checkpoints } from '../../src/ports/local-state.js';
import type { Log, LogRecord, Subscription } from '../../src/ports/log.js';
import type { StreamEvent } from '../events.js';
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
  /** Runs after each record is committed, and after each poll that found none. */
  between?: Observable<StreamEvent>;
}

interface Ports {
  log: Log;
  checkpoints: Checkpoints;
}

/**
 * Handles a topic's records one at a time, and commits each only once its handler has completed. An outage is
 * waited out, and a bad record becomes a dead letter. Completes when the upstream has ended and no lag is left.
 */
export function consume(ports: Ports, consumer: Consumer): Observable<StreamEvent> {
  const { log } = ports;
  const { topic, group, upstreamEnded, between = EMPTY } = consumer;
  const poll = async (subscription: Subscription): Promise<IteratorResult<LogRecord | undefined>> => {
    const ended = upstreamEnded();
    const record = await subscription.next(POLL_MS);
    return { value: record, done: !record && ended && (await log.progress(topic, group)).lag === 0 };
  };
  const setAside = settingAside();
  const process = (subscription: Subscription, record: LogRecord): Observable<StreamEvent> => {
    const commit = defer(() => subscription.commit(record)).pipe(ignoreElements(), waitOutOutages);
    // A listener may stop the stream at a dead letter, and must not meet the same one at the next start.
    const settled = (event: StreamEvent): Observable<StreamEvent> =>
      event.type === 'dead-letter' ? concat(commit, of(event)) : of(event);
    return concat(guarded(ports, consumer, record, setAside).pipe(concatMap(settled)), commit);
  };

  const consuming = (subscription: Subscription): Observable<StreamEvent> =>
    concat(
      pull(
        () => poll(subscription),
        (record) => concat(record ? process(subscription, record) : EMPTY, between),
      ).pipe(waitOutOutages),
      defer(() => subscription.close()).pipe(ignoreElements()),
    );
  // A subscription that is cut short is closed with its log.
  return defer(() => log.subscribe(topic, group)).pipe(switchMap(consuming), waitOutOutages);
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
