import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import kafkajs, { type Admin } from 'kafkajs';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { missingTool } from '../../../tools/servers/java.js';
import { kafkaJars, startKafka } from '../../../tools/servers/kafka.js';
import { DeadLetters } from '../../../src/log/dead-letters.js';
import { BadMessageError, UsageError } from '../../../src/core/ports/errors.js';
import { BUILDERS } from '../../../src/core/ports/log.js';
import { program } from '../../support/programs.js';
import { collect, numbered, PATIENCE_MS, take, texts } from '../log.contract.js';
import { failureOf, newPrefix, openForTest } from './support.js';

const POLICY = fileURLToPath(new URL('HostedPolicy.java', import.meta.url));
const canStartBroker = process.env.FACTSTREAM_TEST_SERVERS !== 'none' && program('javac') && !missingTool();

describe.skipIf(!canStartBroker)('a broker with a policy on topics', () => {
  let folder: string;
  let broker: Awaited<ReturnType<typeof startKafka>>;
  let admin: Admin;
  const settingsOf = (topicPrefix = newPrefix()) => ({
    brokers: [broker.address],
    partitions: 1,
    topicPrefix,
  });
  const page = (mebibytes: number) => [{ key: 'large', value: randomBytes(mebibytes * 2 ** 20) }];
  const warnings = (lines: string[]) => lines.filter((line) => /^(warn|error)/.test(line));
  async function createByHand(topic: string) {
    await admin.createTopics({ topics: [{ topic, numPartitions: 1 }], waitForLeaders: false });
    await vi.waitFor(async () => expect(await admin.listTopics()).toContain(topic), PATIENCE_MS);
  }

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'factstream-hosted-'));
    execFileSync('javac', ['-proc:none', '-cp', await kafkaJars(), '-d', folder, POLICY]);
    const settings = {
      'create.topic.policy.class.name': 'HostedPolicy',
      'alter.config.policy.class.name': 'HostedPolicy',
    };
    broker = await startKafka({ folder, settings, plugins: [folder] });
    admin = new kafkajs.Kafka({ brokers: [broker.address], logLevel: kafkajs.logLevel.NOTHING }).admin();
    await admin.connect();
  });

  afterAll(async () => {
    await admin?.disconnect();
    await broker?.kill();
    rmSync(folder, { recursive: true, maxRetries: 5 });
  });

  it('is started on, and carries messages up to its cap', async () => {
    const lines: string[] = [];
    const log = await openForTest(settingsOf(), lines);
    await vi.waitFor(() => log.append('revisions', page(7)), PATIENCE_MS);
    expect((await collect(log.scan('revisions'))).map(({ value }) => value.length)).toEqual([7 * 2 ** 20]);
    expect(await failureOf(log.append('revisions', page(9)))).toBeInstanceOf(BadMessageError);
    expect(warnings(lines)).toEqual([]);
  });

  it('keeps the verdicts of a topic that was made by hand', async () => {
    const settings = settingsOf();
    const name = `${settings.topicPrefix}verdicts`;
    await createByHand(name);
    await openForTest(settings);
    const resources = [{ type: kafkajs.ConfigResourceTypes.TOPIC, name, configNames: ['retention.ms'] }];
    await vi.waitFor(async () => {
      const described = await admin.describeConfigs({ resources, includeSynonyms: false });
      expect(described.resources[0]!.configEntries).toMatchObject([{ configValue: '-1' }]);
    }, PATIENCE_MS);
  });

  it('stops if it may not, and only warns of a size that it may not raise', async () => {
    await createByHand('brief.erasures');
    expect(await failureOf(openForTest(settingsOf('brief.')))).toEqual(
      new UsageError(
        'The Kafka topic brief.erasures must keep its records, and factstream is not allowed to configure it: set retention.ms=-1 on it',
      ),
    );
    const lines: string[] = [];
    await openForTest(settingsOf('small.'), lines);
    expect(warnings(lines)).toEqual([expect.stringContaining('large pages need max.message.bytes')]);
  });

  it('has a dead letter for revisions that expired before they were built', async () => {
    const settings = settingsOf();
    const log = await openForTest(settings);
    await log.append('revisions', numbered(10));
    const before = await log.subscribe('revisions', BUILDERS);
    await before.commit((await take(before, 2))[1]!);
    await before.close();
    await log.trim('revisions', 7);

    expect(texts(await take(await log.subscribe('revisions', BUILDERS), 3))).toEqual(['7', '8', '9']);
    expect(await new DeadLetters(log).list()).toMatchObject([
      { position: { topic: 'revisions', offset: 2 }, reason: expect.stringContaining('dropped 5 revisions') },
    ]);
  });
});
