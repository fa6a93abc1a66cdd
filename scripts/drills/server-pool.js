import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import PQueue from 'p-queue';
import { Servers } from './servers.js';

/** Neo4j Community has one database, so drills that run side by side need a pair of servers each. */
export class ServerPool {
  #idle = [];
  #given;
  #queue = new PQueue({ concurrency: 1 });

  /** Drills that stop no server take turns at the test suite's, if there are any. */
  constructor(folder, { FACTSTREAM_TEST_KAFKA: kafka, FACTSTREAM_TEST_NEO4J: neo4j }) {
    this.folder = folder;
    this.#given = kafka && neo4j && new Servers({ addresses: { kafka, neo4j } });
  }

  async use({ stopsServers }, work) {
    const prepared = (servers) => servers.prepare().then(() => work(servers));
    if (this.#given && !stopsServers) return this.#queue.add(() => prepared(this.#given));
    const servers = this.#idle.pop() ?? new Servers({ folder: mkdtempSync(join(this.folder, 'servers-')) });
    try {
      const result = await prepared(servers);
      this.#idle.push(servers);
      return result;
    } catch (error) {
      // It may have left one of them unable to write.
      if (stopsServers) await servers.close();
      else this.#idle.push(servers);
      throw error;
    }
  }

  async close() {
    await Promise.all(this.#idle.splice(0).map((servers) => servers.close()));
  }
}
