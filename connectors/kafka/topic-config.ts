import kafkajs, { type Admin } from 'kafkajs';
import { MAX_MESSAGE_BYTES, TOPICS, type Topic } from '../../schemas/topics.js';
import { UsageError } from '../../src/core/ports/errors.js';
import { hasType } from './errors.js';

type Config = Record<string, string>;

export const SIZE_LIMIT = 'max.message.bytes';
/** The broker's limit counts a batch's framing, and what gzip adds to bytes that do not compress. */
export const BATCH_LIMIT_BYTES = MAX_MESSAGE_BYTES + 64 * 1024;
/** A hosted Kafka caps the limit, and kafkajs drops the message that says at what. */
const SIZE_LIMITS = [BATCH_LIMIT_BYTES, ...[8, 4, 2].map((mebibytes) => mebibytes * 2 ** 20)];
export const REFUSED_CONFIG = /^(POLICY_VIOLATION|INVALID_CONFIG)$/;
const NOT_ALLOWED = /_AUTHORIZATION_FAILED$/;

export function retentionOf(topic: Topic): Config {
  const { retentionMs } = TOPICS[topic];
  return {
    'cleanup.policy': 'delete',
    'retention.ms': String(retentionMs ?? -1),
    ...(retentionMs === undefined && { 'retention.bytes': '-1' }),
  };
}

export const entriesOf = (config: Config): { name: string; value: string }[] =>
  Object.entries(config).map(([name, value]) => ({ name, value }));

/** The settings of a topic that exists, whoever created it. */
export class TopicConfig {
  private constructor(
    private readonly admin: Admin,
    private readonly name: string,
    private readonly values: Config,
    /** Those that are set on the topic, and are not the broker's defaults. */
    private readonly own: Config,
  ) {}

  /** Undefined if this user may not see them. */
  static async read(admin: Admin, name: string): Promise<TopicConfig | undefined> {
    const resources = [{ type: kafkajs.ConfigResourceTypes.TOPIC, name }];
    try {
      const described = await admin.describeConfigs({ resources, includeSynonyms: false });
      const all = described.resources.flatMap(({ configEntries }) => configEntries);
      const own = all.filter(({ configSource }) => configSource === kafkajs.ConfigSource.TOPIC_CONFIG);
      const configOf = (entries: typeof all): Config =>
        Object.fromEntries(entries.map(({ configName, configValue }) => [configName, configValue]));
      return new TopicConfig(admin, name, configOf(all), configOf(own));
    } catch (error) {
      if (hasType(error, NOT_ALLOWED)) return undefined;
      throw error;
    }
  }

  /** A broker's default is a week, after which verdicts, erasures and the serving model would be gone. */
  async keepRecords(retention: Config): Promise<void> {
    const wrong = Object.entries(retention).filter(([name, value]) => (this.values[name] ?? value) !== value);
    if (wrong.length === 0 || (await this.alter(Object.fromEntries(wrong)))) return;
    throw new UsageError(
      `The Kafka topic ${this.name} must keep its records, and factstream is not allowed to configure it: ` +
        `set ${wrong.map((setting) => setting.join('=')).join(' and ')} on it`,
    );
  }

  /** Raises it as far as is needed and allowed, and gives what it then is. */
  async raiseSizeLimit(): Promise<number> {
    const present = Number(this.values[SIZE_LIMIT] ?? 0);
    for (const limit of SIZE_LIMITS)
      if (limit > present && (await this.alter({ [SIZE_LIMIT]: String(limit) }))) return limit;
    return present;
  }

  /** False if it is refused. */
  private async alter(changes: Config): Promise<boolean> {
    // `alterConfigs` resets whatever it is not given.
    const configEntries = entriesOf({ ...this.own, ...changes });
    const resources = [{ type: kafkajs.ConfigResourceTypes.TOPIC, name: this.name, configEntries }];
    try {
      await this.admin.alterConfigs({ validateOnly: false, resources });
    } catch (error) {
      if (hasType(error, NOT_ALLOWED) || hasType(error, REFUSED_CONFIG)) return false;
      throw error;
    }
    Object.assign(this.own, changes);
    return true;
  }
}
