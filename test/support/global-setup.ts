import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import type { TestProject } from 'vitest/node';
import { missingTool } from '../../tools/servers/java.js';
import { startKafka } from '../../tools/servers/kafka.js';
import { missingMediaWiki, startMediaWiki } from '../../tools/servers/mediawiki.js';
import { startNeo4j } from '../../tools/servers/neo4j.js';
import { mentions } from './mentions.js';

/** Tests fill and wipe the database over and over, and each time Neo4j would plan every query again. */
const NEO4J_SETTINGS = { 'dbms.cypher.min_replan_interval': '60m' };

const SERVERS = [
  {
    name: 'Kafka',
    constant: 'kafkaBrokers',
    variable: 'FACTSTREAM_TEST_KAFKA',
    start: startKafka,
    lack: missingTool,
  },
  {
    name: 'Neo4j',
    constant: 'neo4jUri',
    variable: 'FACTSTREAM_TEST_NEO4J',
    start: (options: { folder: string }) => startNeo4j({ ...options, settings: NEO4J_SETTINGS }),
    lack: missingTool,
  },
  {
    name: 'MediaWiki',
    constant: 'mediawikiUrl',
    variable: 'FACTSTREAM_TEST_MEDIAWIKI',
    start: startMediaWiki,
    lack: missingMediaWiki,
  },
];

/**
 * Gives the selected tests the servers that they need. Tests wipe what they use, so these are throwaway servers,
 * never the ones from `npm run servers`, unless the environment names those.
 */
export default async function setup({ vitest }: TestProject): Promise<() => Promise<void>> {
  const files = vitest.state.getPaths();
  const skipAll = process.env.FACTSTREAM_TEST_SERVERS === 'none';
  const folder = mkdtempSync(join(tmpdir(), 'factstream-servers-'));
  const started: { kill(): Promise<void> }[] = [];
  const leftOut: string[] = [];

  async function provide({ name, constant, variable, start, lack }: (typeof SERVERS)[number]): Promise<void> {
    if (skipAll) delete process.env[variable];
    const users = files.filter((file) => mentions(file, constant));
    if (process.env[variable] || (users.length === 0 && !vitest.config.watch)) return;
    try {
      const obstacle = skipAll ? 'FACTSTREAM_TEST_SERVERS is "none"' : lack();
      if (obstacle) throw new Error(obstacle);
      const server = await start({ folder: join(folder, name.toLowerCase()) });
      started.push(server);
      process.env[variable] = server.address;
    } catch (error) {
      const list = users.map((file) => `\n  ${relative(vitest.config.root, file)}`).join('');
      leftOut.push(
        `The tests that need ${name} were left out. ${(error as Error).message}. They are in:${list}`,
      );
    }
  }

  async function teardown(): Promise<void> {
    await Promise.all(started.map((server) => server.kill()));
    const holdsLogOfFailedStart = leftOut.some((notice) => notice.includes(folder));
    if (!holdsLogOfFailedStart) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  await Promise.all(SERVERS.map(provide));
  if (leftOut.length > 0 && process.env.CI === 'true' && !skipAll) {
    await teardown();
    throw new Error(`CI must run every test.\n${leftOut.join('\n')}`);
  }
  return async () => {
    await teardown();
    if (leftOut.length > 0) console.warn(`${leftOut.join('\n')}\nSee tools/README.md for how to run them.\n`);
  };
}
