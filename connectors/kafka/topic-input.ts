import { isUtf8 } from 'node:buffer';
import { TOPICS, type Topic } from '../../schemas/topics.js';
import { digest } from '../../src/core/identity.js';
import { UsageError } from '../../src/core/ports/errors.js';
import type { Input, InputItem, ReadItem } from '../../src/core/ports/input.js';
import type { LogRecord } from '../../src/core/ports/log.js';
import { namesOf, parseRecord, readRecord, type RecordSettings } from '../../src/parse/record.js';
import { probeBrokers, type KafkaContext } from './client.js';
import { Connection } from './connection.js';
import { Fetcher } from './fetcher.js';
import { checkSettings, topicName } from './settings.js';
import { KafkaSubscription } from './subscription.js';

const WAIT_MS = 1000;

async function assertForeignTopic(context: KafkaContext, name: string): Promise<void> {
  if (Object.keys(TOPICS).some((own) => topicName(context.settings, own as Topic) === name))
    throw new UsageError(`factstream itself writes the topic "${name}": give its own a --kafka-topic-prefix`);
  const admin = new Connection(context, async (kafka) => {
    const connected = kafka.admin();
    await connected.connect();
    return connected;
  });
  const names = await admin.use((connected) => connected.listTopics()).finally(() => admin.close());
  if (!names.includes(name))
    throw new UsageError(`Kafka has no topic "${name}", or does not let this user see it`);
}

/** A message with no value deletes the page that its key names, as it does a row of a compacted topic. */
function itemOf({ topic, key, value, appendedAt }: LogRecord, settings: RecordSettings): ReadItem {
  const origin = { source: topic, timestamp: new Date(Math.min(appendedAt, Date.now())).toISOString() };
  if (!value.length && key)
    return readRecord({ key, kind: 'delete' }, { ...settings, fields: { id: 'key', kind: 'kind' } }, origin);
  const text = new TextDecoder().decode(value);
  if (!isUtf8(value)) return { reason: 'not UTF-8 text: send it as JSON in UTF-8', text };
  const parsed = parseRecord(text);
  return 'record' in parsed ? readRecord(parsed.record, settings, origin) : parsed;
}

/**
 * A user's topic of JSON records. Each reading goes from its group's offsets to the topic's present end, and commits a
 * message when the next is asked for. Other settings have another group, so a mended mapping reads the topic again.
 */
export async function openTopicInput(
  context: KafkaContext,
  name: string,
  settings: RecordSettings,
): Promise<Input & { close(): Promise<void> }> {
  checkSettings(context.settings);
  await probeBrokers(context);
  await assertForeignTopic(context, name);

  // With no prefix, a topic's name is taken as it is.
  const [topic, bare] = [name as Topic, { ...context, settings: { ...context.settings, topicPrefix: '' } }];
  const mapping = JSON.stringify([
    Object.entries(namesOf(settings)).sort(),
    settings.textFormat,
    settings.source,
  ]);
  const group = `${context.settings.topicPrefix ?? ''}ingest-${digest(mapping).slice(0, 8)}`;
  const [fetcher, subscription] = [new Fetcher(bare), new KafkaSubscription(bare, topic, group, () => {})];
  let number = 0;

  async function* items(): AsyncGenerator<InputItem> {
    const ends = await fetcher.offsets(topic, 'end');
    const isBefore = (partition: number, offset: number): boolean => offset < (ends.get(partition) ?? 0);
    const hasMore = async (): Promise<boolean> =>
      (await fetcher.groupPositions(topic, group)).some(({ partition, offset }) =>
        isBefore(partition, offset),
      );
    for (let isBusy = false; isBusy || (await hasMore());) {
      const record = await subscription.next(WAIT_MS);
      isBusy = record !== undefined && isBefore(record.partition, record.offset + 1);
      if (!record) continue;
      const { partition, offset } = record;
      yield {
        number: ++number,
        line: offset,
        position: { topic, partition, offset },
        ...itemOf(record, settings),
      };
      await subscription.commit(record);
    }
  }

  return {
    name,
    place: `topic ${name}`,
    isFeed: true,
    items,
    async close() {
      await subscription.close();
      fetcher.close();
    },
  };
}
