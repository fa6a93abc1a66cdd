import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { openEmbeddedGraph } from '../../../connectors/embedded/graph.js';
import { range } from '../../../src/core/lists.js';
import { scratchFolder } from '../../support/scratch.js';
import { column, entity, fact, write, writePage } from '../graph/writes.js';

const CHILD = fileURLToPath(new URL('graph-out-of-room.mjs', import.meta.url));

test.skipIf(process.platform !== 'linux')(
  'a write that finds no room says what to do, and the graph opens again with the earlier ones',
  async () => {
    const folder = scratchFolder();
    // The first is large, so that the limit which it sets leaves room for the prose's file.
    const facts = range(200).map((i) => fact(entity(`Q${i + 2}`)));
    const writes = [write('1', 1, facts), write('2', 1, []), write('3', 1, [])];
    const input = JSON.stringify(writes);
    const said = execFileSync(process.execPath, [CHILD, folder], {
      input,
      encoding: 'utf8',
      timeout: 60_000,
    });
    const advice = expect.stringMatching(/^UsageError: Cannot write to .*graph\.lbug: free some space/);
    expect(said.trim().split('\n')).toEqual([advice, advice, 'closed']);

    const graph = await openEmbeddedGraph(folder);
    onTestFinished(() => graph.close());
    await writePage(graph, write('3', 1, []));
    expect(await column(graph, 'MATCH (p:Page) RETURN p.pageId ORDER BY p.pageId')).toEqual(['1', '3']);
  },
);
