import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openEmbeddedGraph } from '../../../connectors/embedded/graph.js';
import { LEAST_DELETED } from '../../../connectors/embedded/ladybug-rewrite.js';
import { MAX_RETIRED_EVIDENCE } from '../../../src/graph/page-draft.js';
import { range } from '../../../src/core/lists.js';
import type { Graph } from '../../../src/core/ports/graph.js';
import { scratchFolder } from '../../support/scratch.js';
import { column, entity, exported, fact, said, write, writePage } from '../graph/writes.js';
import { bringCheckpoint } from './support.js';

async function openGraph(): Promise<{ graph: Graph; logBytes: () => number }> {
  const folder = scratchFolder();
  const graph = await openEmbeddedGraph(folder);
  onTestFinished(() => graph.close());
  return {
    graph,
    logBytes: () => statSync(join(folder, 'graph.lbug.wal'), { throwIfNoEntry: false })?.size ?? 0,
  };
}

test('many small writes are checkpointed, which frees their memory, long before their log is large', async () => {
  const { graph, logBytes } = await openGraph();
  for (let revision = 1; revision <= 20; revision++) {
    await writePage(graph, write('1', revision, []));
    await graph.state();
  }
  const before = logBytes();
  await bringCheckpoint(graph);
  expect(logBytes()).toBeLessThan(before);
  expect(await column(graph, "MATCH (p:Page {id: 'wiki:1'}) RETURN p.revisionId")).toEqual(['20']);
});

test('a checkpoint gives back the room of deleted rows once they are the most', async () => {
  const { graph } = await openGraph();
  const evidence = range(LEAST_DELETED + 2 * MAX_RETIRED_EVIDENCE).map((i) => said(`Sentence ${i}.`));
  const lastRow = () => column(graph, 'MATCH (e:Evidence) RETURN max(offset(id(e)))');
  await writePage(graph, write('1', 1, [fact(entity('Q2'), { evidence })]));
  await exported(graph);
  await writePage(graph, write('1', 2, [fact(entity('Q3'))]));
  const before = await exported(graph);
  expect(await lastRow()).toEqual([evidence.length]);

  await bringCheckpoint(graph);
  expect(await lastRow()).toEqual([MAX_RETIRED_EVIDENCE]);
  expect(await exported(graph)).toEqual(before);
  expect((await writePage(graph, write('1', 3, []))).retracted).toEqual(before.map(({ id }) => id));
});
