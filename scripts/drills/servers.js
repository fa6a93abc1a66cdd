import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import kafkajs from 'kafkajs';
import neo4j from 'neo4j-driver';
import pRetry from 'p-retry';
import { createCluster } from '../../dist/connectors/kafka/kafkajs-internals.js';
import { startKafka } from '../servers/kafka.js';
import { startNeo4j } from '../servers/neo4j.js';
import { runningServer } from '../servers/server-process.js';

const LAUNCHERS = { kafka: startKafka, neo4j: startNeo4j };

/** A Kafka and a Neo4j, which one drill at a time has to itself. */
export class Servers {
  #running = {};

  /** Servers that run already are given by `addresses`, and can't be stopped. */
  constructor({ folder, addresses = {} }) {
    Object.assign(this, { folder, addresses });
  }

  /** Starts whichever is not running, and empties the graph. */
  async prepare() {
    if (this.folder) await Promise.all(Object.keys(LAUNCHERS).map((name) => this.start(name)));
    const driver = neo4j.driver(this.addresses.neo4j);
    await driver
      .session()
      .run('MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 2000 ROWS')
      .finally(() => driver.close());
  }

  /** A server comes back on its port, with its data. */
  async start(name) {
    const folder = join(this.folder, name);
    if (runningServer(folder)) return;
    const port = Number(this.addresses[name]?.split(':').at(-1) ?? 0);
    // A killed JVM holds its port for a moment after it is gone from the list of processes.
    this.#running[name] = await pRetry(() => LAUNCHERS[name]({ folder, port }), {
      retries: 5,
      shouldRetry: ({ error }) => error.message.includes('EADDRINUSE'),
    });
    this.addresses[name] = this.#running[name].address;
  }

  pid(name) {
    return runningServer(join(this.folder, name)).pid;
  }

  stop(name) {
    return this.#running[name].stop();
  }

  kill(name) {
    return this.#running[name].kill();
  }

  /** Has the system refuse the server's every write to a file, until it is started again. */
  refuseWrites(name) {
    execFileSync('prlimit', ['--fsize=0', `--pid=${this.pid(name)}`]);
  }

  /** The ids of a consumer group's members, or none while it rebalances. */
  members(groupId) {
    return this.#withCoordinator(groupId, async (_, { state, members }) =>
      state === 'Stable' ? members.map(({ memberId }) => memberId) : [],
    );
  }

  /** Does to all of a group's members what the broker does at their session timeout, without the wait. */
  evict(groupId) {
    return this.#withCoordinator(groupId, async (coordinator, { members }) => {
      // One may have timed out meanwhile.
      for (const { memberId } of members)
        await coordinator.leaveGroup({ groupId, memberId }).catch(() => undefined);
    });
  }

  async close() {
    await Promise.all(Object.values(this.#running).map((server) => server.kill()));
    if (this.folder) rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  /** A new broker's coordinator takes a while to load. */
  #withCoordinator(groupId, work) {
    return pRetry(() => this.#askCoordinator(groupId, work), { retries: 30, factor: 1 });
  }

  async #askCoordinator(groupId, work) {
    const cluster = createCluster(
      new kafkajs.Kafka({ brokers: this.addresses.kafka.split(','), logLevel: kafkajs.logLevel.NOTHING }),
    );
    await cluster.connect();
    try {
      await cluster.refreshMetadata();
      const coordinator = await cluster.findGroupCoordinator({ groupId });
      const { groups } = await coordinator.describeGroups({ groupIds: [groupId] });
      return await work(coordinator, groups[0]);
    } finally {
      await cluster.disconnect();
    }
  }
}
