import * as fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openEmbeddedGraph } from '../../../connectors/embedded/graph.js';
import { LEAST_DELETED } from '../../../connectors/embedded/ladybug-rewrite.js';
import { MAX_RETIRED_EVIDENCE } from '../../../src/graph/page-draft.js';
import { range } from '../../../src/core/lists.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { scratchFolder } from '../../support/scratch.js';
import { column, entity, exported, fact, said, write, writePage } from '../graph/writes.js';
import { bringCheckpoint } from './support.js';

vi.mock('node:fs', async (original) => {
  const real = await original<typeof fs>();
  return { ...real, statfsSync: vi.fn(real.statfsSync), renameSync: vi.fn(real.renameSync) };
});

test('a compaction that lacks room or fails is told, loses nothing, and is tried again', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const warnings: string[] = [];
  const graph = await openEmbeddedGraph(scratchFolder(), { ...SILENT, warn: (line) => warnings.push(line) });
  onTestFinished(() => graph.close());
  const evidence = range(LEAST_DELETED + 2 * MAX_RETIRED_EVIDENCE).map((i) => said(`Sentence ${i}.`));
  await writePage(graph, write('1', 1, [fact(entity('Q2'), { evidence })]));
  await exported(graph);
  await writePage(graph, write('1', 2, [fact(entity('Q3'))]));
  const before = await exported(graph);
  async function lastRowAfterCheckpoint(minutesLater: number) {
    vi.setSystemTime(Date.now() + minutesLater * 60_000);
    await bringCheckpoint(graph);
    expect(await exported(graph)).toEqual(before);
    return (await column(graph, 'MATCH (e:Evidence) RETURN max(offset(id(e)))'))[0];
  }

  vi.mocked(fs.statfsSync).mockReturnValueOnce({ bavail: 1, bsize: 4096 } as fs.StatsFs);
  expect(await lastRowAfterCheckpoint(0)).toBe(evidence.length);
  vi.mocked(fs.renameSync).mockImplementationOnce(() => {
    throw new Error('EIO: i/o error');
  });
  expect(await lastRowAfterCheckpoint(61)).toBe(evidence.length);
  expect(await lastRowAfterCheckpoint(1)).toBe(evidence.length);
  expect(await lastRowAfterCheckpoint(60)).toBe(MAX_RETIRED_EVIDENCE);
  expect(warnings).toEqual([
    expect.stringMatching(/^Cannot compact .*graph\.lbug: it needs \d+ MiB free/),
    expect.stringMatching(/^Cannot compact .*graph\.lbug: EIO/),
  ]);
});
