import kafkajs, { type Admin, type ITopicConfig } from 'kafkajs';
import pRetry from 'p-retry';
import { MAX_MESSAGE_BYTES, TOPICS, type Topic } from '../../schemas/topics.js';
import { UsageError } from '../../src/ports/errors.js';
import type { Context } from './client.js';
import { hasType } from './errors.js';
import { DEFAULT_PARTITIONS, topicName, type KafkaSettings } from './settings.js';

const SIZE_LIMIT = 'max.message.bytes';
/** The broker's limit counts a batch's framing, and what gzip adds to bytes that do not compress. */
const BATCH_LIMIT_BYTES = MAX_MESSAGE_BYTES + 64 * 1024;
const NOT_ALLOWED = /_AUTHORIZATION_FAILED$|^POLICY_VIOLATION$/;
const NOT_LED_YET = /^(NOT_LEADER_FOR_PARTITION|LEADER_NOT_AVAILABLE|UNKNOWN_TOPIC_OR_PARTITION)$/;
/** A busy broker takes up a new topic's partitions long after it has agreed to create them. */
const LEADER_WAIT_MS = 60_000;

/** Creates the topics that are missing, and fits those that someone else created. */
export async function ensureTopics(admin: Admin, { settings, logger }: Context): Promise<void> {
  const existing = new Set(await admin.listTopics());
  const topics = Object.keys(TOPICS) as Topic[];
  const missing = topics.filter((topic) => !existing.has(topicName(settings, topic)));
  if (missing.length > 0) {
    const configs = missing.map((topic) => topicConfig(settings, topic));
    await admin.createTopics({ topics: configs, waitForLeaders: false });
  }

  // The new ones too: a producer may have had one created automatically in the meantime.
  for (const topic of topics) {
    const name = topicName(settings, topic);
    const partitions = await partitionsOnceLed(admin, name);
    if (TOPICS[topic].ordered && partitions !== 1) {
      throw new UsageError(`The Kafka topic ${name} must have one partition, but has ${partitions}`);
    }
    try {
      await raiseSizeLimit(admin, name);
    } catch (error) {
      if (!hasType(error, NOT_ALLOWED)) throw error;
      logger.warn(
        `Not allowed to configure the Kafka topic ${name}: large pages need ${SIZE_LIMIT}=${BATCH_LIMIT_BYTES}`,
      );
    }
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

function topicConfig(settings: KafkaSettings, topic: Topic): ITopicConfig {
  const { ordered, retentionMs = -1 } = TOPICS[topic];
  const config = {
    'cleanup.policy': 'delete',
    'retention.ms': retentionMs,
    ...(retentionMs < 0 && { 'retention.bytes': -1 }),
    [SIZE_LIMIT]: BATCH_LIMIT_BYTES,
  };
  return {
    topic: topicName(settings, topic),
    numPartitions: ordered ? 1 : (settings.partitions ?? DEFAULT_PARTITIONS),
    configEntries: Object.entries(config).map(([name, value]) => ({ name, value: String(value) })),
  };
}

async function raiseSizeLimit(admin: Admin, name: string): Promise<void> {
  const resource = { type: kafkajs.ConfigResourceTypes.TOPIC, name };
  const { resources } = await admin.describeConfigs({ resources: [resource], includeSynonyms: false });
  const entries = resources.flatMap(({ configEntries }) => configEntries);
  const limit = entries.find(({ configName }) => configName === SIZE_LIMIT);
  if (Number(limit?.configValue) >= BATCH_LIMIT_BYTES) return;

  // `alterConfigs` resets whatever it is not given.
  const kept = entries
    .filter((entry) => entry !== limit && entry.configSource === kafkajs.ConfigSource.TOPIC_CONFIG)
    .map(({ configName, configValue }) => ({ name: configName, value: configValue }));
  const configEntries = [...kept, { name: SIZE_LIMIT, value: String(BATCH_LIMIT_BYTES) }];
  await admin.alterConfigs({ validateOnly: false, resources: [{ ...resource, configEntries }] });
}
