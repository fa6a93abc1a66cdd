import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs, {
  type Admin,
  type CompressionTypes,
  type ITopicConfig,
  type Kafka,
  type ProducerConfig,
} from 'kafkajs';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { createClient } from '../../../connectors/kafka/client.js';
import { openKafkaLog, type KafkaSettings } from '../../../connectors/kafka/index.js';
import { createCluster } from '../../../connectors/kafka/kafkajs-internals.js';
import { Member, SESSION_TIMEOUT_MS } from '../../../connectors/kafka/member.js';
import { UsageError } from '../../../src/core/ports/errors.js';
import type { LogRecord, Subscription } from '../../../src/core/ports/log.js';
import { kafkaBrokers } from '../../support/servers.js';
import { collect, logContract, numbered, PATIENCE_MS, take, texts } from '../log.contract.js';
import { newPrefix, openForTest, recordingLogger } from './support.js';

const CODECS: Record<string, CompressionTypes> = { gzip: 1, snappy: 2, lz4: 3, zstd: 4 };

describe.skipIf(!kafkaBrokers)('the Kafka log', () => {
  const runPrefix = newPrefix();
  const newSettings = (): KafkaSettings => ({
    brokers: kafkaBrokers!.split(','),
    topicPrefix: runPrefix + newPrefix(),
    partitions: 2,
  });
  let settings: KafkaSettings;
  let outsider: Kafka;
  let admin: Admin;

  beforeAll(async () => {
    outsider = new kafkajs.Kafka({ brokers: newSettings().brokers, logLevel: kafkajs.logLevel.NOTHING });
    admin = outsider.admin();
    await admin.connect();
  });
  beforeEach(() => void (settings = newSettings()));
  afterAll(async () => {
    const topics = (await admin.listTopics()).filter((topic) => topic.startsWith(runPrefix));
    await admin.deleteTopics({ topics, timeout: PATIENCE_MS });
    await admin.disconnect();
  });

  const named = (name: string) => `${settings.topicPrefix}${name}`;
  const partitionsOf = (records: LogRecord[]) =>
    [...new Set(records.map(({ partition }) => partition))].sort();

  async function outsideProducer(config: ProducerConfig = {}) {
    const producer = outsider.producer({
      ...config,
      createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
    });
    await producer.connect();
    onTestFinished(() => producer.disconnect());
    return producer;
  }

  async function createOutside(topic: ITopicConfig): Promise<void> {
    await admin.createTopics({ topics: [topic], waitForLeaders: false });
    await vi.waitFor(() => admin.fetchTopicOffsets(topic.topic), PATIENCE_MS);
  }

  async function configOf(topic: string): Promise<Record<string, string>> {
    const resources = [{ type: kafkajs.ConfigResourceTypes.TOPIC, name: named(topic) }];
    const [described] = (await admin.describeConfigs({ resources, includeSynonyms: false })).resources;
    return Object.fromEntries(described!.configEntries.map((entry) => [entry.configName, entry.configValue]));
  }

  async function memberIds(group: string): Promise<string[]> {
    const { groups } = await admin.describeGroups([named(group)]);
    return groups.flatMap(({ members }) => members.map(({ memberId }) => memberId));
  }

  /** What the broker does to a member at its session timeout, without the wait. */
  async function evict(groupId: string, memberId: string): Promise<void> {
    const cluster = createCluster(outsider);
    await cluster.connect();
    onTestFinished(() => cluster.disconnect());
    await cluster.refreshMetadata();
    await (await cluster.findGroupCoordinator({ groupId })).leaveGroup({ groupId, memberId });
  }

  describe('keeps the contract', () => {
    logContract(() => () => openKafkaLog(settings, recordingLogger()));
  });

  it('creates its topics, and no consumer group for reading or for progress', async () => {
    const log = await openForTest(settings);
    expect(await configOf('revisions')).toMatchObject({
      'cleanup.policy': 'delete',
      'retention.ms': '604800000',
    });
    expect(await configOf('models')).toMatchObject({ 'retention.ms': '-1', 'retention.bytes': '-1' });
    expect(await admin.fetchTopicOffsets(named('revisions'))).toHaveLength(2);

    await log.append('models', numbered(1));
    expect(await collect(log.read('models'))).toHaveLength(1);
    await log.progress('revisions', 'build');
    const { groups } = await admin.listGroups();
    expect(groups.filter(({ groupId }) => groupId.startsWith(named('')))).toEqual([]);
  });

  it("takes over an outside producer's topic, its settings and its null keys and values", async () => {
    const topic = named('revisions');
    await createOutside({
      topic,
      numPartitions: 1,
      configEntries: [{ name: 'retention.ms', value: '86400000' }],
    });
    await (await outsideProducer()).send({ topic, messages: [{ key: null, value: null }] });

    const log = await openForTest(settings);
    await vi.waitFor(async () => {
      expect(await configOf('revisions')).toMatchObject({
        'retention.ms': '86400000',
        'max.message.bytes': '13697024',
      });
    }, PATIENCE_MS);
    await log.append('revisions', [{ key: 'large', value: randomBytes(2 * 1024 * 1024) }]);
    const [empty, large] = await take(await log.subscribe('revisions', 'build'), 2);
    expect(empty).toMatchObject({ key: '', value: Buffer.alloc(0) });
    expect(large!.value.length).toBe(2 * 1024 * 1024);
  });

  it.each(['gzip', 'snappy', 'lz4', 'zstd'])(
    'reads what the broker has compressed with %s',
    async (codec) => {
      const configEntries = [
        { name: 'compression.type', value: codec },
        { name: 'max.message.bytes', value: '20000000' },
      ];
      await createOutside({ topic: named('revisions'), numPartitions: 1, configEntries });
      const log = await openForTest(settings);
      const decompress = vi.spyOn(kafkajs.CompressionCodecs[CODECS[codec]!](), 'decompress');
      onTestFinished(() => decompress.mockRestore());
      // Many records in a batch, and records of many blocks that do and do not compress.
      const large = [Buffer.from('Ada was born in London. '.repeat(90_000)), randomBytes(2 * 1024 * 1024)];
      const sent = [...numbered(500), ...large.map((value) => ({ key: 'large', value }))];
      await log.append('revisions', sent);

      const received = await take(await log.subscribe('revisions', 'build'), sent.length);
      expect(received.filter(({ value }, i) => !value.equals(sent[i]!.value))).toEqual([]);
      expect(decompress).toHaveBeenCalled();
    },
  );

  it('keeps what a member finished while it was out of its group', async () => {
    const log = await openForTest({ ...settings, partitions: 1 });
    await log.append('revisions', numbered(30));
    const zombie = await log.subscribe('revisions', 'build');
    const held = await take(zombie, 10);
    const [evicted] = await memberIds('build.revisions');

    await evict(named('build.revisions'), evicted!);
    await zombie.commit(held[4]!);
    expect(texts(await take(zombie, 1))).toEqual(['5']);
    await vi.waitFor(async () => {
      expect(await log.progress('revisions', 'build')).toEqual({ consumed: 5, lag: 25 });
    }, PATIENCE_MS);
  });

  it('refuses an ordered topic that has several partitions', async () => {
    await createOutside({ topic: named('models'), numPartitions: 2 });
    await expect(openForTest(settings)).rejects.toThrow(
      new UsageError(`The Kafka topic ${named('models')} must have one partition, but has 2`),
    );
  });

  it('skips aborted transactions, and does not count their markers as lag', async () => {
    const log = await openForTest(settings);
    const producer = await outsideProducer({ transactionalId: named('outsider'), idempotent: true });
    for (const end of ['abort', 'commit', 'abort'] as const) {
      const transaction = await producer.transaction();
      await transaction.send({ topic: named('revisions'), messages: [{ key: 'page', value: end }] });
      await transaction[end]();
    }
    const subscription = await log.subscribe('revisions', 'build');
    const records = await take(subscription, 1);
    expect(texts(records)).toEqual(['commit']);
    await subscription.commit(records[0]!);
    await vi.waitFor(async () => {
      await subscription.next(100);
      expect(await log.progress('revisions', 'build')).toEqual({ consumed: 6, lag: 0 });
    }, PATIENCE_MS);
  });

  it('serves its partitions in turn', async () => {
    const log = await openForTest(settings);
    await log.append('revisions', numbered(200));
    const records = await take(await log.subscribe('revisions', 'build'), 10);
    expect(records.filter(({ partition }) => partition === 0)).toHaveLength(5);
  });

  it('shares partitions between two members, and hands them back when one leaves', async () => {
    const log = await openForTest(settings);
    await log.append('revisions', numbered(40));
    const first = await log.subscribe('revisions', 'build');
    const held = await take(first, 2);
    expect(partitionsOf(held)).toEqual([0, 1]);

    const second = await (await openForTest(settings)).subscribe('revisions', 'build');
    const [moved] = await take(second, 1);
    expect(moved!.offset).toBe(0);
    for (const record of held) await first.commit(record);
    expect(await log.progress('revisions', 'build')).toEqual({ consumed: 1, lag: 39 });
    const kept = await take(first, 5);
    expect(partitionsOf(kept)).toEqual([1 - moved!.partition]);
    expect(kept.map(({ offset }) => offset)).toEqual([1, 2, 3, 4, 5]);

    await second.commit(moved!);
    await second.close();
    const rest = await take(first, 33);
    for (const record of rest) await first.commit(record);
    expect(new Set(texts([...held, ...kept, ...rest])).size).toBe(40);
    expect(await log.progress('revisions', 'build')).toEqual({ consumed: 40, lag: 0 });
  });

  it('loses no record and no commit while members come and go', async () => {
    const log = await openForTest({ ...settings, partitions: 4 });
    const seen = new Set<string>();
    async function work(subscription: Subscription, isDone: () => Promise<boolean>): Promise<void> {
      while (!(await isDone())) {
        const record = await subscription.next(50);
        if (!record) continue;
        seen.add(record.value.toString());
        await subscription.commit(record);
      }
      await subscription.close();
    }
    let isChurning = true;
    const isDrained = async () => !isChurning && (await log.progress('revisions', 'build')).lag === 0;
    const steady = work(await log.subscribe('revisions', 'build'), isDrained);
    for (let round = 0; round < 3; round++) {
      await log.append('revisions', numbered(100, { first: 100 * round }));
      let turns = 0;
      await work(await log.subscribe('revisions', 'build'), async () => ++turns > 10);
    }
    isChurning = false;
    await steady;
    expect(seen.size).toBe(300);
  });

  it('keeps a member that is slower than its session timeout, but replaces one that has died', async () => {
    const log = await openForTest(settings);
    await log.append('revisions', numbered(20));
    const slow = await log.subscribe('revisions', 'slow');
    const [held] = await take(slow, 1);
    const membersBefore = await memberIds('slow.revisions');

    const doomed = createClient({ settings, logger: recordingLogger() });
    await new Member(doomed.kafka, named('heir.revisions'), named('revisions')).join(() => {});
    doomed.destroy();
    const [heir] = await Promise.all([log.subscribe('revisions', 'heir'), sleep(SESSION_TIMEOUT_MS + 2_000)]);

    expect(partitionsOf(await take(heir, 20))).toEqual([0, 1]);
    expect(membersBefore).toHaveLength(1);
    expect(await memberIds('slow.revisions')).toEqual(membersBefore);
    await slow.commit(held!);
    expect(await log.progress('revisions', 'slow')).toEqual({ consumed: 1, lag: 19 });
  });
});
