import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openEmbeddedGraph } from '../../../connectors/embedded/graph.js';
import { scratchFolder } from '../../support/scratch.js';
import { column, write, writePage } from '../graph/writes.js';

test('many small writes are checkpointed, which frees their memory, long before their log is large', async () => {
  const folder = scratchFolder();
  const graph = await openEmbeddedGraph(folder);
  onTestFinished(() => graph.close());
  const logBytes = () => statSync(join(folder, 'graph.lbug.wal'), { throwIfNoEntry: false })?.size ?? 0;
  for (let revision = 1; revision <= 20; revision++) await writePage(graph, write('1', revision, []));
  const before = logBytes();
  // Stale writes count too, and are quick.
  for (let i = 0; i < 500; i++) await writePage(graph, write('1', 1, []));
  expect(logBytes()).toBeLessThan(before);
  expect(await column(graph, 'MATCH (p:Page) RETURN p.revisionId')).toEqual(['20']);
});
