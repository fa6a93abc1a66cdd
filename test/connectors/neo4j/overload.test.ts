import { setTimeout as sleep } from 'node:timers/promises';
import neo4j from 'neo4j-driver';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CypherGraph } from '../../../connectors/cypher/cypher-graph.js';
import type { Transaction } from '../../../connectors/cypher/store.js';
import { Neo4jStore } from '../../../connectors/neo4j/neo4j-store.js';
import { setUp } from '../../../connectors/neo4j/set-up.js';
import { OutageError } from '../../../src/core/ports/errors.js';
import { neo4jUri } from '../../support/servers.js';
import { entity, fact, write } from '../graph/writes.js';
import { administer, wipe } from './support.js';

/** A graph whose transactions of pages are held up, where `isSlow` says so, until the server has ended them. */
async function slowGraph(isSlow: (pages: number, patience: number) => boolean) {
  await wipe();
  const uri = neo4jUri!;
  const driver = neo4j.driver(uri, undefined, { disableLosslessIntegers: true });
  onTestFinished(() => driver.close());
  const [patient, hasty] = [new Neo4jStore(driver, { uri }), new Neo4jStore(driver, { uri }, 1)];
  await setUp(patient, uri);
  const store: Neo4jStore = Object.create(patient);
  store.write = <T>(work: (tx: Transaction) => Promise<T>, patience = 1) =>
    patient.write(async (tx) => {
      const results = await work(tx);
      if (!isSlow((results as unknown[]).length, patience)) return results;
      return hasty.write(async (held) => {
        for (;;) await held.read('Page', ['absent']).then(() => sleep(50));
      });
    }, patience);
  return new CypherGraph(store);
}

describe.skipIf(!neo4jUri)('a write that Neo4j ends for its time', () => {
  const pages = ['1', '2', '3', '4'].map((id) => write(id, 1, [fact(entity(`Q1${id}`))]));

  it('is halved, and so is the next', async () => {
    const sizes: number[] = [];
    const graph = await slowGraph((size) => (sizes.push(size), size > 3));
    const results = await graph.writePages(pages);
    expect(results.map(({ added }) => added)).toEqual(pages.map(({ facts }) => [facts[0]!.id]));
    await graph.writePages(pages);
    expect(sizes).toEqual([4, 2, 2, 3, 1]);
    expect(await administer('MATCH (p:Page) RETURN count(p) AS pages')).toEqual([{ pages: 4 }]);
  });

  it('gets more time when it comes again, if it is one page', async () => {
    const graph = await slowGraph((_, patience) => patience < 2);
    await expect(graph.writePages(pages.slice(0, 1))).rejects.toThrow(OutageError);
    expect(await graph.writePages(pages.slice(0, 1))).toMatchObject([{ written: true }]);
  });
});
