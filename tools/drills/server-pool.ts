import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import PQueue from 'p-queue';
import type { Drill } from './drill.js';
import { Servers } from './servers.js';

const { FACTSTREAM_TEST_KAFKA: kafka, FACTSTREAM_TEST_NEO4J: neo4j } = process.env;

/** Neo4j Community has one database, so drills that run side by side need a pair of servers each. */
export class ServerPool {
  readonly #idle: Servers[] = [];
  readonly #turns = new PQueue({ concurrency: 1 });

  constructor(private readonly folder: string) {}

  /** Drills that stop no server take turns at the test suite's, if there are any. */
  async use<T>({ stopsServers }: Drill, work: (servers: Servers) => Promise<T>): Promise<T> {
    const prepared = (servers: Servers): Promise<T> => servers.prepare().then(() => work(servers));
    if (kafka && neo4j && !stopsServers)
      return this.#turns.add(() => prepared(new Servers({ kafka, neo4j })));
    const servers = this.#idle.pop() ?? new Servers(mkdtempSync(join(this.folder, 'servers-')));
    try {
      return await prepared(servers);
    } catch (error) {
      // It may have left one of them unable to write. The next drill starts them afresh.
      if (stopsServers) await servers.close();
      throw error;
    } finally {
      this.#idle.push(servers);
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#idle.map((servers) => servers.close()));
  }
}
