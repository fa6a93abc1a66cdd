import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe } from 'vitest';
import { openEmbeddedGraph } from '../../../connectors/embedded/graph.js';
import { graphContract } from '../graph/contract.js';

const dataDir = mkdtempSync(join(tmpdir(), 'factstream-graph-'));
afterAll(() => rmSync(dataDir, { recursive: true }));

describe('the embedded graph', () => {
  graphContract(
    () => openEmbeddedGraph(dataDir),
    async (graph) => {
      await graph.close();
      rmSync(dataDir, { recursive: true });
      return openEmbeddedGraph(dataDir);
    },
  );
});
