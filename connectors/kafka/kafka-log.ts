import type { Topic } from '../../schemas/topics.js';
import { sum } from '../../src/core/lists.js';
import { OutageError } from '../../src/core/ports/errors.js';
import { BUILDERS, type Log, type LogRecord } from '../../src/core/ports/log.js';
import type { Logger } from '../../src/core/ports/logger.js';
import { refuseOversized } from '../message-size.js';
import { probeBrokers } from './client.js';
import { Connection } from './connection.js';
import { reportExpiredRevisions } from './expired.js';
import { Fetcher } from './fetcher.js';
import { checkSettings, topicName, type KafkaSettings } from './settings.js';
import { KafkaSubscription } from './subscription.js';
import { ensureTopics } from './topics.js';
import { Writer } from './writer.js';

/**
 * Connects to Kafka, and creates the topics that are missing.
 *
 * Throws `OutageError` if no broker answers, and `UsageError` if a setting, a credential or a certificate is refused.
 * An append that is repeated after a lost connection may store its messages twice.
 */
export async function openKafkaLog(settings: KafkaSettings, logger: Logger): Promise<Log> {
  checkSettings(settings);
  const context = { settings, logger };
  await probeBrokers(context);

  const admin = new Connection(context, async (kafka) => {
    const connected = kafka.admin();
    await connected.connect();
    return connected;
  });
  await admin.use((connected) => ensureTopics(connected, context));

  const writer = new Writer(context);
  const fetcher = new Fetcher(context);
  const subscriptions = new Set<KafkaSubscription>();
  const edgeOf = async (topic: Topic, edge: 'start' | 'end', partition = 0): Promise<number> =>
    (await fetcher.offsets(topic, edge)).get(partition) ?? 0;

  async function* records(
    topic: Topic,
    partition: number,
    from: number,
    end: number,
  ): AsyncGenerator<LogRecord> {
    for (let offset = from; offset < end;) {
      const [fetched] = (await fetcher.fetch(topic, [{ partition, offset }], 0)) ?? [];
      if (fetched) yield* fetched.records.filter((record) => record.offset < end);
      const next = fetched?.next ?? (await edgeOf(topic, 'start', partition));
      // A throttled client, or a new leader, gets nothing though records are there.
      if (next <= offset)
        throw new OutageError(`Kafka withheld ${topicName(settings, topic)} from offset ${offset}`);
      offset = next;
    }
  }

  const log: Log = {
    async append(topic, messages) {
      refuseOversized(messages);
      return (await writer.append(topic, messages)) ?? edgeOf(topic, 'end');
    },

    async subscribe(topic, group) {
      const subscription = new KafkaSubscription(
        context,
        topic,
        group,
        () => subscriptions.delete(subscription),
        topic === 'revisions' && group === BUILDERS
          ? (expired) => reportExpiredRevisions(log, logger, expired)
          : undefined,
      );
      subscriptions.add(subscription);
      try {
        await subscription.join();
      } catch (error) {
        await subscription.close();
        throw error;
      }
      return subscription;
    },

    async *read(topic, from) {
      yield* records(topic, 0, from ?? 0, await edgeOf(topic, 'end'));
    },

    async *scan(topic) {
      for (const [partition, end] of await fetcher.offsets(topic, 'end')) {
        yield* records(topic, partition, await edgeOf(topic, 'start', partition), end);
      }
    },

    async progress(topic, group) {
      const positions = await fetcher.groupPositions(topic, group);
      return {
        consumed: sum(positions.map(({ offset }) => offset)),
        lag: sum(positions.map(({ offset, end }) => end - offset)),
      };
    },

    rewind: (topic, group) => fetcher.rewind(topic, group),

    trim(topic, offset) {
      const name = topicName(settings, topic);
      return admin.use(async (connected) => {
        const [bounds] = await connected.fetchTopicOffsets(name);
        if (!bounds || offset <= Number(bounds.low)) return;
        const before = String(Math.min(offset, Number(bounds.high)));
        await connected.deleteTopicRecords({ topic: name, partitions: [{ partition: 0, offset: before }] });
      });
    },

    async close() {
      await Promise.all([...subscriptions].map((subscription) => subscription.close()));
      for (const part of [writer, fetcher, admin]) part.close();
    },
  };
  return log;
}
