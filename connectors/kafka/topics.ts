import type { Admin } from 'kafkajs';
import pRetry from 'p-retry';
import { TOPICS, type Topic } from '../../schemas/topics.js';
import { UsageError } from '../../src/core/ports/errors.js';
import type { KafkaContext } from './client.js';
import { hasType } from './errors.js';
import { DEFAULT_PARTITIONS, topicName, type KafkaSettings } from './settings.js';
import {
  BATCH_LIMIT_BYTES,
  entriesOf,
  REFUSED_CONFIG,
  retentionOf,
  SIZE_LIMIT,
  TopicConfig,
} from './topic-config.js';

/** The limit counts a batch as it is compressed, and this holds the largest page. */
const ENOUGH_BYTES = 4 * 2 ** 20;
const NOT_LED_YET = /^(NOT_LEADER_FOR_PARTITION|LEADER_NOT_AVAILABLE|UNKNOWN_TOPIC_OR_PARTITION)$/;
/** A busy broker takes up a new topic's partitions long after it has agreed to create them. */
const LEADER_WAIT_MS = 60_000;

/** Creates the topics that are missing, and fits those that someone else created. */
export async function ensureTopics(admin: Admin, { settings, logger }: KafkaContext): Promise<void> {
  const existing = new Set(await admin.listTopics());
  const topics = Object.keys(TOPICS) as Topic[];
  const missing = topics.filter((topic) => !existing.has(topicName(settings, topic)));
  if (missing.length > 0) await createTopics(admin, settings, missing);

  const cramped: string[] = [];
  // The new ones too: a producer may have had one created automatically in the meantime.
  for (const topic of topics) {
    const name = topicName(settings, topic);
    const partitions = await partitionsOnceLed(admin, name);
    if (TOPICS[topic].ordered && partitions !== 1) {
      throw new UsageError(`The Kafka topic ${name} must have one partition, but has ${partitions}`);
    }
    const config = await TopicConfig.read(admin, name);
    if (TOPICS[topic].retentionMs === undefined) await config?.keepRecords(retentionOf(topic));
    if (((await config?.raiseSizeLimit()) ?? 0) < ENOUGH_BYTES) cramped.push(name);
  }
  if (cramped.length > 0) {
    logger.warn(
      `Not allowed to configure the Kafka topics ${cramped.join(', ')}: large pages need ${SIZE_LIMIT}=${ENOUGH_BYTES} or more`,
    );
  }
}

async function createTopics(admin: Admin, settings: KafkaSettings, topics: Topic[]): Promise<void> {
  const create = (more: Record<string, string>): Promise<boolean> =>
    admin.createTopics({
      topics: topics.map((topic) => ({
        topic: topicName(settings, topic),
        numPartitions: TOPICS[topic].ordered ? 1 : (settings.partitions ?? DEFAULT_PARTITIONS),
        configEntries: entriesOf({ ...retentionOf(topic), ...more }),
      })),
      waitForLeaders: false,
    });
  try {
    await create({ [SIZE_LIMIT]: String(BATCH_LIMIT_BYTES) });
  } catch (error) {
    if (!hasType(error, REFUSED_CONFIG)) throw error;
    // The cluster caps the limit, which is then raised from its default.
    await create({});
  }
}

function partitionsOnceLed(admin: Admin, name: string): Promise<number> {
  return pRetry(async () => (await admin.fetchTopicOffsets(name)).length, {
    retries: Infinity,
    maxRetryTime: LEADER_WAIT_MS,
    minTimeout: 50,
    maxTimeout: 1_000,
    shouldRetry: ({ error }) => hasType(error, NOT_LED_YET),
  });
}
