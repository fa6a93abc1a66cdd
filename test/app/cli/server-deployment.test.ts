import { randomUUID } from 'node:crypto';
import { Kafka, logLevel, Partitioners } from 'kafkajs';
import neo4j from 'neo4j-driver';
import { describe, expect, test } from 'vitest';
import type { Settings } from '../../../src/app/settings.js';
import { factstream, linesOf, SAMPLE } from '../../support/cli.js';
import { exported, flags, status } from '../../support/deployment.js';
import { scratchFile, scratchFolder } from '../../support/scratch.js';
import { kafkaBrokers, neo4jUri } from '../../support/servers.js';
import { deploymentContract, ordered, reference } from './deployment.contract.js';
import { toolsContract } from './tools.contract.js';

const withOwnDisk = (where: Settings) => ({ ...where, data: scratchFolder() });

async function servers(prefix = `${randomUUID()}.`) {
  const driver = neo4j.driver(neo4jUri!);
  await driver.executeQuery('MATCH (n) DETACH DELETE n').finally(() => driver.close());
  return withOwnDisk({ kafka: kafkaBrokers, kafkaTopicPrefix: prefix, neo4j: neo4jUri });
}

describe.skipIf(!kafkaBrokers || !neo4jUri)('Kafka with Neo4j', () => {
  deploymentContract(servers);
  toolsContract(servers);

  test('two builders with their own disks export what one embedded run does', async () => {
    const where = await servers();
    await factstream(['ingest', '--input', ordered, ...flags(where)]);
    await Promise.all(
      [1, 2].map(() => factstream(['build', '--drain', ...reference.model, ...flags(withOwnDisk(where))])),
    );
    expect(await exported(where)).toBe(reference.facts);
  });

  test("a trainer's model reaches a builder through Kafka, and an outside producer's junk is set aside", async () => {
    const prefix = `${randomUUID()}.`;
    const where = { ...(await servers(prefix)), wikidata: SAMPLE.wikidata };
    const input = scratchFile('in.jsonl', linesOf(SAMPLE.revisions).slice(0, 40).join('\n'));
    await factstream(['ingest', '--input', input, ...flags(where)]);
    const producer = new Kafka({ brokers: [kafkaBrokers!], logLevel: logLevel.NOTHING }).producer({
      createPartitioner: Partitioners.DefaultPartitioner,
    });
    await producer.connect();
    await producer
      .send({ topic: `${prefix}revisions`, messages: [{ value: '{"source":' }, { value: null }] })
      .finally(() => producer.disconnect());

    await factstream(['build', '--drain', ...flags(where)]);
    expect(await status(where)).toMatchObject({ revisions: 40, deadLetters: 2, facts: { active: 0 } });
    await factstream(['train', '--drain', '--steps', '24', ...flags(withOwnDisk(where))]);
    await factstream(['build', '--drain', ...flags(where)]);
    const { model, facts } = await status(where);
    expect(model?.epoch).toBe(1);
    expect(facts.active).toBeGreaterThan(100);
  });
});
