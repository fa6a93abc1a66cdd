import { ok } from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { noop } from 'es-toolkit';
import { execa } from 'execa';
import kafkajs, { type Broker, type GroupDescription } from 'kafkajs';
import neo4j from 'neo4j-driver';
import pRetry from 'p-retry';
import { createCluster } from '../../connectors/kafka/kafkajs-internals.js';
import { at } from '../../src/core/lists.js';
import { SERVER_NAMES, START, type ServerName } from '../servers/index.js';
import { runningServer, type Server } from '../servers/server-process.js';

/** kafkajs's types leave out these two requests. */
interface Coordinator extends Omit<Broker, 'leaveGroup'> {
  describeGroups(request: { groupIds: string[] }): Promise<{ groups: GroupDescription[] }>;
  leaveGroup(request: { groupId: string; memberId: string }): Promise<unknown>;
}

/** A Kafka and a Neo4j, which one drill at a time has to itself. */
export class Servers {
  readonly addresses = { kafka: '', neo4j: '' };
  readonly #folder?: string;

  /** Servers that are given by their addresses, and not by a folder to start them in, can't be stopped. */
  constructor(place: string | Record<ServerName, string>) {
    if (typeof place === 'string') this.#folder = place;
    else this.addresses = place;
  }

  /** Starts whichever is not running, and empties the graph. */
  async prepare(): Promise<void> {
    await Promise.all(SERVER_NAMES.map((name) => this.start(name)));
    const driver = neo4j.driver(this.addresses.neo4j);
    const emptied = driver
      .session()
      .run('MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 2000 ROWS');
    await Promise.resolve(emptied).finally(() => driver.close());
  }

  /** A server comes back on its port, with its data. */
  async start(name: ServerName): Promise<void> {
    if (!this.#folder || this.#running(name)) return;
    const folder = join(this.#folder, name);
    const port = Number(this.addresses[name].split(':').at(-1)) || undefined;
    // A killed JVM holds its port for a moment after it is gone from the list of processes.
    const { address } = await pRetry(() => START[name]({ folder, port }), {
      retries: 5,
      shouldRetry: ({ error }) => error.message.includes('is not free'),
    });
    this.addresses[name] = address;
  }

  get(name: ServerName): Server {
    const server = this.#running(name);
    ok(server, `${name} is not running`);
    return server;
  }

  stop(name: ServerName): Promise<void> {
    return this.get(name).stop();
  }

  async kill(name: ServerName): Promise<void> {
    await this.#running(name)?.kill();
  }

  /** Has the system refuse the server's every write to a file, until it is started again. */
  async refuseWrites(name: ServerName): Promise<void> {
    await execa`prlimit --fsize=0 --pid=${this.get(name).pid}`;
  }

  /** The ids of a consumer group's members, or none while it rebalances. */
  members(groupId: string): Promise<string[]> {
    return this.#withGroup(groupId, async ({ state, members }) =>
      state === 'Stable' ? members.map(({ memberId }) => memberId) : [],
    );
  }

  /** Does to all of a group's members what the broker does at their session timeout, without the wait. */
  evict(groupId: string): Promise<void> {
    return this.#withGroup(groupId, async ({ members }, coordinator) => {
      // One may have timed out meanwhile.
      for (const { memberId } of members) await coordinator.leaveGroup({ groupId, memberId }).catch(noop);
    });
  }

  async close(): Promise<void> {
    await Promise.all(SERVER_NAMES.map((name) => this.kill(name)));
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
  }

  #running(name: ServerName): Server | undefined {
    return this.#folder ? runningServer(join(this.#folder, name)) : undefined;
  }

  #withGroup<T>(groupId: string, work: (group: GroupDescription, by: Coordinator) => Promise<T>): Promise<T> {
    const brokers = this.addresses.kafka.split(',');
    async function attempt(): Promise<T> {
      const cluster = createCluster(new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING }));
      await cluster.connect();
      try {
        await cluster.refreshMetadata();
        const coordinator = (await cluster.findGroupCoordinator({ groupId })) as Coordinator;
        const { groups } = await coordinator.describeGroups({ groupIds: [groupId] });
        return await work(at(groups, 0), coordinator);
      } finally {
        await cluster.disconnect();
      }
    }
    // A new broker's coordinator takes a while to load.
    return pRetry(attempt, { retries: 30, factor: 1 });
  }
}
