import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { openEmbeddedGraph } from '../../../connectors/embedded/graph.js';
import { range } from '../../../src/core/lists.js';
import { scratchFolder } from '../../support/scratch.js';
import { column, entity, fact, write, writePage } from '../graph/writes.js';

const CHILD = fileURLToPath(new URL('graph-out-of-room.mjs', import.meta.url));

test.skipIf(process.platform !== 'linux')(
  'a write or a flush that finds no room says what to do, and the graph opens again with all that was written',
  async () => {
    const folder = scratchFolder();
    const facts = range(200).map((i) => fact(entity(`Q${i + 2}`)));
    const writes = [write('1', 1, facts), write('2', 1, facts), write('3', 1, facts)];
    const input = JSON.stringify(writes);
    const said = execFileSync(process.execPath, [CHILD, folder], {
      input,
      encoding: 'utf8',
      timeout: 60_000,
    });
    expect(said.trim().split('\n')).toEqual([
      expect.stringMatching(/^OutageError: Cannot write to .*\.sqlite .*free some space/),
      expect.stringMatching(/^(Usage|Outage)Error: Cannot write to .*graph\.lbug.*free some space/),
      'closed',
    ]);

    const graph = await openEmbeddedGraph(folder);
    onTestFinished(() => graph.close());
    await writePage(graph, write('4', 1, []));
    expect(await column(graph, 'MATCH (p:Page) RETURN p.pageId ORDER BY p.pageId')).toEqual(['1', '2', '4']);
    expect(await column(graph, 'MATCH (e:Evidence) RETURN count(*)')).toEqual([400]);
  },
);
