import { concatMap, EMPTY, of, type Observable, type OperatorFunction } from 'rxjs';
import type { Topic } from '../../schemas/topics.js';
import type { LogRecord, Subscription } from '../../src/core/ports/log.js';
import { keepingArrival } from '../../src/log/arrival.js';
import type { StreamEvent } from '../events.js';
import type { Ended } from '../operators/chain.js';
import { deadLetter, rejectionPolicy, splitOnError } from '../operators/dead-letter.js';
import { postponed, postponeOnFaults, requeue } from '../operators/postpone.js';
import { deferSequence, sequence, type Step } from '../operators/sequence.js';
import { Batches } from './batches.js';
import { CrashGuard, type ConsumerPorts } from './crash-guard.js';
import { pull } from './pull.js';

const POLL_MS = 200;

export interface Consumer {
  topic: Topic;
  group: string;
  upstreamEnded: Ended;
  /** The most records in a batch. The default is one. */
  batchSize?: number;
  /** Runs after each batch is committed, and after each poll that found none. */
  between?: Step;
}

/**
 * Sends a topic's records through `pipeline`, a batch to each subscription, and commits a batch only once that has
 * completed. So the pipeline's effects must be safe to repeat. A batch that fails comes again a record at a time, and
 * a bad record becomes a dead letter. Completes when the upstream has ended and no lag is left.
 */
export function consume(
  ports: ConsumerPorts,
  { topic, group, upstreamEnded, batchSize = 1, between = EMPTY }: Consumer,
  pipeline: OperatorFunction<LogRecord[], StreamEvent>,
): Observable<StreamEvent> {
  const { log } = ports;
  const [retryOrReject, crashes] = [rejectionPolicy(), new CrashGuard(ports, group)];

  function stepsOn(subscription: Subscription): Step[] {
    const batches = new Batches(subscription, batchSize);

    async function poll(): Promise<LogRecord[] | undefined> {
      const ended = upstreamEnded();
      const records = await batches.next(POLL_MS);
      return records.length || !ended || (await log.progress(topic, group)).lag ? records : undefined;
    }

    function alone(record: LogRecord): Step[] {
      const { partition, offset, key } = record;
      const value = (): string => String(keepingArrival(record).value);
      const reject = deadLetter(log, { topic, partition, offset }, value);
      const commit = (): Promise<void> => subscription.commit(record);
      const work = of([record]).pipe(
        pipeline,
        retryOrReject(reject),
        crashes.guard(record, reject),
        postponeOnFaults(async (fault) => (await requeue(log, group, record)) && postponed(key, fault)),
        // A subscriber may stop the stream at a dead letter, and must not meet the same one at the next start.
        concatMap((event) => (event.type === 'dead-letter' ? sequence([commit, of(event)]) : of(event))),
      );
      return [work, commit];
    }

    function together(records: LogRecord[]): Step[] {
      if (records.length < 2 || records.some((one) => crashes.wasInBatch(one))) return records.flatMap(alone);
      const lasts = [...new Map(records.map((record) => [record.partition, record])).values()];
      return [
        () => crashes.beginBatch(lasts),
        of(records).pipe(pipeline, splitOnError(records, alone)),
        () => Promise.all(lasts.map((last) => subscription.commit(last))),
      ];
    }

    // A subscription that is cut short is closed with its log.
    return [
      pull(poll, (records) => [deferSequence(() => together(records)), between]),
      () => subscription.close(),
    ];
  }
  return deferSequence(async () => stepsOn(await log.subscribe(topic, group)));
}
