import { randomUUID } from 'node:crypto';
import neo4j from 'neo4j-driver';
import { describe, expect, test } from 'vitest';
import type { Settings } from '../../../src/app/settings.js';
import { factstream } from '../../support/cli.js';
import { exported, flags } from '../../support/deployment.js';
import { scratchFolder } from '../../support/scratch.js';
import { kafkaBrokers, neo4jUri } from '../../support/servers.js';
import { deploymentContract, ordered, reference } from './deployment.contract.js';
import { toolsContract } from './tools.contract.js';

const withOwnDisk = (where: Settings) => ({ ...where, data: scratchFolder() });

async function servers() {
  const driver = neo4j.driver(neo4jUri!);
  await driver.executeQuery('MATCH (n) DETACH DELETE n').finally(() => driver.close());
  return withOwnDisk({ kafka: kafkaBrokers, kafkaTopicPrefix: `${randomUUID()}.`, neo4j: neo4jUri });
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
});
