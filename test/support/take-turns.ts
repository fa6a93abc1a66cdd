import { afterAll, expect } from 'vitest';
import { mentions } from './mentions.js';
import * as servers from './servers.js';

// Neo4j Community has one database, which tests wipe, and a wiki has one history. So their files take turns.
for (const name of ['neo4jUri', 'mediawikiUrl'] as const) {
  if (servers[name] && mentions(expect.getState().testPath!, name)) {
    const { lock } = await import('./lock.js');
    afterAll(await lock(name));
  }
}
