import { join } from 'node:path';
import { concat, lastValueFrom, toArray } from 'rxjs';
import { onTestFinished, vi } from 'vitest';
import { openEmbeddedGraph } from '../../connectors/embedded/graph.js';
import { openLocalState } from '../../connectors/embedded/local-state.js';
import { openSqliteLog } from '../../connectors/embedded/sqlite-log.js';
import { openInput } from '../../connectors/files/input-file.js';
import { ModelRegistry } from '../../src/train/models/registry.js';
import { DeadLetters } from '../../src/log/dead-letters.js';
import { erasingLog } from '../../src/graph/erasure/erasing-log.js';
import type { Log } from '../../src/core/ports/log.js';
import { SILENT } from '../../src/core/ports/logger.js';
import { Verdicts } from '../../src/graph/review/verdicts.js';
import { build } from '../../topologies/build.js';
import { ingestion } from '../../topologies/ingest.js';
import { collect, texts } from '../connectors/log.contract.js';
import { admission } from './following.js';
import { modelFiles } from './models.js';
import { scratchFile, scratchFolder } from './scratch.js';
import { readTitleOnly } from './title-reader.js';

/** `ingest` and `build` in this process, on the embedded stores or a given log, with a model that finds nothing. */
export async function openPipeline(given?: Log) {
  const folder = scratchFolder();
  const [raw, graph, state] = [
    given ?? openSqliteLog(join(folder, 'log')),
    await openEmbeddedGraph(folder),
    openLocalState(join(folder, 'state')),
  ];
  onTestFinished(async () => void (await Promise.all([given ?? raw.close(), graph.close(), state.close()])));
  // The graph's own tests cover its rewrite, which is slow.
  vi.spyOn(graph, 'scrub').mockResolvedValue(true);
  const log = erasingLog(raw);
  const ports = {
    log,
    graph,
    ...state,
    caches: [{ forget: vi.fn() }],
    ...admission(),
    reader: { read: readTitleOnly, close: async () => {} },
    starter: () => modelFiles(),
    models: new ModelRegistry(log),
    verdicts: new Verdicts(log),
  };
  const context = { logger: SILENT, kb: async () => ports.kb };
  const ingesting = (paths: string[]) =>
    ingestion(
      ports,
      paths.map((path) => openInput(path, {}, context)),
      '',
    ).present;
  const fileOf = (lines: string[]) => scratchFile('in.jsonl', lines.join('\n'));
  const runFiles = (...paths: string[]) =>
    lastValueFrom(
      concat(
        ingesting(paths),
        build(ports, () => true),
      ).pipe(toArray()),
    );
  return {
    ports,
    raw,
    runFiles,
    enqueue: (...lines: string[]) => lastValueFrom(ingesting([fileOf(lines)])),
    run: (...lines: string[]) => runFiles(fileOf(lines)),
    /** The first sentence of each page. */
    prose: async () => {
      const ids = (await graph.query('MATCH (p:Page) RETURN p.id AS id')).map(({ id }) => String(id));
      return (await graph.pages(ids)).map(({ prose }) => prose.sentences[0]?.text).sort();
    },
    letters: async (letters = new DeadLetters(raw)) =>
      Promise.all((await letters.list()).map(async (one) => (await letters.whole(one)).value)),
    revisions: async () => texts(await collect(raw.scan('revisions'))).join(),
  };
}

/** A line of page `w:1`, dated by the day alone. */
export const line = (text: string, fields: object = {}) =>
  JSON.stringify({ source: 'w', pageId: 1, timestamp: '2024-01-01', text, ...fields });

/** Runs `work` while the clock shows that time. */
export async function atTime<T>(time: string | number, work: () => Promise<T>): Promise<T> {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(time) });
  try {
    return await work();
  } finally {
    vi.useRealTimers();
  }
}
