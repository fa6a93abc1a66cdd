import { join } from 'node:path';
import { concatMap, EMPTY, firstValueFrom, lastValueFrom, toArray, filter, type Observable } from 'rxjs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openEmbeddedGraph } from '../../connectors/embedded/graph.js';
import { openLocalState } from '../../connectors/embedded/local-state.js';
import { openSqliteLog } from '../../connectors/embedded/sqlite-log.js';
import { openInput } from '../../connectors/files/input-file.js';
import { pack } from '../../schemas/codec.js';
import type { GroupsMessage } from '../../schemas/groups.js';
import { pageKey } from '../../src/core/version.js';
import { range } from '../../src/core/lists.js';
import { ModelRegistry } from '../../src/train/models/registry.js';
import { OutageError } from '../../src/core/ports/errors.js';
import { SILENT } from '../../src/core/ports/logger.js';
import type { Reader } from '../../src/core/ports/reader.js';
import type { Trainer } from '../../src/train/trainer.js';
import { Verdicts } from '../../src/graph/review/verdicts.js';
import { build } from '../../topologies/build.js';
import type { StreamEvent } from '../../topologies/events.js';
import { ingestion } from '../../topologies/ingest.js';
import { backpressure } from '../../topologies/sources/backpressure.js';
import { refresh } from '../../topologies/refresh.js';
import { system } from '../../topologies/system.js';
import { train } from '../../topologies/train.js';
import { linesOf, SAMPLE } from '../support/cli.js';
import { admission } from '../support/following.js';
import { sampleItems } from '../support/labelled.js';
import { modelFiles, roundReport } from '../support/models.js';
import { knowledgeBase } from '../support/pages.js';
import { scratchFile, scratchFolder } from '../support/scratch.js';
import { readTitleOnly } from '../support/title-reader.js';

const LABEL = { subject: 0, property: 'P19', value: 1, mains: [0], qualifiers: [], statedRoles: [] };
const SETTINGS = { seed: 0, steps: 1, maxDropShare: 0.3, roundPages: 10, roundMinutes: 30 };
/** Pages with one label each. The trainer is the test's own, and only counts them. */
const groups = range(45).map((i) => {
  const message: GroupsMessage = {
    v: 2,
    page: { source: 'w', pageId: String(i) },
    version: { timestamp: '2024-01-01T00:00:00.000Z', revisionId: '1', kind: 'edit', epoch: 0 },
    groups: { sentences: [], things: [], labels: [LABEL] },
  };
  return { key: pageKey(message.page), value: pack(message) };
});

/** The embedded log, graph and state, with tensors that the test controls. */
async function openPorts() {
  const folder = scratchFolder();
  const [log, graph, state] = [
    openSqliteLog(join(folder, 'log')),
    await openEmbeddedGraph(folder),
    openLocalState(join(folder, 'state')),
  ];
  onTestFinished(async () => void (await Promise.all([log.close(), graph.close(), state.close()])));
  const reader = {
    read: vi.fn<Reader['read']>(readTitleOnly),
    close: async () => {},
  };
  const trainer = {
    train: vi.fn<Trainer['train']>(async () => ({
      model: modelFiles(),
      report: roundReport(true),

      samples: [],
    })),
    close: async () => {},
  };
  return {
    log,
    graph,
    ...state,
    ...admission(),
    reader,
    trainer,
    starter: () => modelFiles(),
    kb: knowledgeBase(sampleItems),
    models: new ModelRegistry(log),
    verdicts: new Verdicts(log),
  };
}

const collect = (events: Observable<StreamEvent>) => lastValueFrom(events.pipe(toArray()));
const typesOf = async (events: Observable<StreamEvent>) => (await collect(events)).map(({ type }) => type);
const revisions = (count: number) =>
  openInput(
    scratchFile('in.jsonl', linesOf(SAMPLE.revisions).slice(0, count).join('\n')),
    {},
    { logger: SILENT, kb: async () => knowledgeBase([]) },
  );
const ended = () => true;

describe('ingest', () => {
  test('waits for builders that are far behind', async () => {
    const ports = await openPorts();
    const line = linesOf(SAMPLE.revisions)[0];
    const input = openInput(scratchFile('many.jsonl', `${line}\n`.repeat(400)), {}, { logger: SILENT });
    const progress = vi.spyOn(ports.log, 'progress');
    const ingested = typesOf(ingestion(ports, [input], '', backpressure(ports.log)).present);
    await vi.waitUntil(() => progress.mock.calls.length > 7, 60_000);
    expect(await ports.log.progress('revisions', 'build')).toEqual({ consumed: 0, lag: 320 });
    await collect(build(ports, ended));
    expect(await ingested).toHaveLength(400);
  });

  test('resumes after the last line that reached the log, and starts again in another scope', async () => {
    const [ports, input] = [await openPorts(), revisions(3)];
    await firstValueFrom(ingestion(ports, [input], 'a').present);
    expect(await typesOf(ingestion(ports, [input], 'a').present)).toEqual([
      'resumed',
      'ingested',
      'ingested',
    ]);
    expect(await typesOf(ingestion(ports, [input], 'b').present)).toEqual([
      'ingested',
      'ingested',
      'ingested',
    ]);
  });
});

describe('build', () => {
  test('waits out an outage of the knowledge base, with no dead letter and no early commit', async () => {
    const ports = await openPorts();
    await collect(ingestion(ports, [revisions(1)], '').present);
    vi.spyOn(ports.kb, 'entities').mockRejectedValueOnce(new OutageError('down'));
    const lags = build(ports, ended).pipe(
      concatMap(async ({ type }) => [type, (await ports.log.progress('revisions', 'build')).lag]),
    );
    expect(await lastValueFrom(lags.pipe(toArray()))).toEqual([
      ['outage', 1],
      ['built', 1],
    ]);
    expect(await ports.log.progress('revisions', 'build')).toEqual({ consumed: 1, lag: 0 });
  });

  test('emits each page with its facts and what they changed', async () => {
    const { readerOf, starterFiles } = await import('../support/encoder.js');
    const ports = await openPorts();
    await ports.models.adopt(starterFiles);
    ports.reader.read.mockImplementation(readerOf().read);
    const [{ revision }] = await collect(ingestion(ports, [revisions(1)], '').present);
    const [{ page, facts, added }] = await collect(build(ports, ended));
    const { active } = (await ports.graph.counts()).facts;
    expect(active).toBeGreaterThan(0);
    expect([page.title, facts.length, added.length]).toEqual([revision.title, active, active]);
  });

  test('writes the start of a batch while its end is being read, and counts each page once if that then fails', async () => {
    const ports = await openPorts();
    await ports.models.adopt(modelFiles());
    await collect(ingestion(ports, [revisions(3)], '').present);
    let fail!: (error: Error) => void;
    // The first batch has one revision, and the second two.
    ports.reader.read
      .mockImplementationOnce(readTitleOnly)
      .mockImplementationOnce(readTitleOnly)
      .mockImplementationOnce(() => new Promise((_, reject) => (fail = reject)));
    const written = vi.spyOn(ports.graph, 'writePages');
    const types = typesOf(build(ports, ended));
    await vi.waitUntil(() => fail && written.mock.settledResults[1]?.type === 'fulfilled', 60_000);
    expect(await ports.log.progress('revisions', 'build')).toEqual({ consumed: 1, lag: 2 });
    fail(new Error('SIGSEGV'));
    expect(await types).toEqual(['built', 'built', 'built']);
    expect(written.mock.calls.map(([writes]) => writes.length)).toEqual([1, 1, 1, 1]);
  });

  test('rejects a page that crashes the reader three times, and goes on', async () => {
    const ports = await openPorts();
    await ports.models.adopt(modelFiles());
    await collect(ingestion(ports, [revisions(2)], '').present);
    for (let i = 0; i < 3; i++) ports.reader.read.mockRejectedValueOnce(new Error('SIGSEGV'));
    expect(await collect(build(ports, ended))).toMatchObject([
      {
        letter: {
          position: { topic: 'revisions', offset: 0 },
          reason: 'it failed 3 times: SIGSEGV',
          value: expect.stringContaining('samplewiki'),
        },
      },
      { type: 'built' },
    ]);
  });
});

describe('train', () => {
  const sizesOf = (ports: Awaited<ReturnType<typeof openPorts>>) =>
    ports.trainer.train.mock.calls.map(([{ sample }]) => sample.length);

  test('starts rounds as the changed pages double, then a last one, and none when nothing is new', async () => {
    const ports = await openPorts();
    await ports.log.append('groups', groups.slice(0, 45));
    await collect(train(ports, SETTINGS, ended));
    await ports.log.append('groups', groups.slice(0, 45));
    await collect(train(ports, SETTINGS, ended));
    expect(sizesOf(ports)).toEqual([10, 20, 40, 45]);
    expect(await ports.models.epoch()).toBe(4);
  });

  test('starts a round on a quiet stream once its minutes have passed', async () => {
    const ports = await openPorts();
    await ports.log.append('groups', groups.slice(0, 1));
    const rounds = train(ports, { ...SETTINGS, roundMinutes: 0.001 }, () => false).pipe(
      filter(({ type }) => type === 'round-ended'),
    );
    expect(await firstValueFrom(rounds)).toMatchObject({ epoch: 1 });
  });

  test('a trainer that is cut off while it publishes leaves no half model, and its successor has every group', async () => {
    const ports = await openPorts();
    await ports.log.append('groups', groups.slice(0, 10));
    const append: typeof ports.log.append = (topic, messages) =>
      topic === 'models' ? Promise.reject(new Error('killed')) : ports.log.append(topic, messages);
    await expect(
      collect(train({ ...ports, models: new ModelRegistry({ ...ports.log, append }) }, SETTINGS, ended)),
    ).rejects.toThrow('killed');
    expect(await ports.models.serving()).toBeUndefined();
    await collect(train(ports, SETTINGS, ended));
    expect([sizesOf(ports), (await ports.models.serving())?.epoch]).toEqual([[10, 10], 1]);
  });

  test('repeats a round whose process died', async () => {
    const ports = await openPorts();
    await ports.log.append('groups', groups.slice(0, 5));
    ports.trainer.train.mockRejectedValueOnce(new Error('SIGKILL'));
    await collect(train(ports, SETTINGS, ended));
    expect([sizesOf(ports), await ports.models.epoch()]).toEqual([[5, 5], 1]);
  });
});

test('refresh looks for stale pages anew after an outage, since one may have been removed meanwhile', async () => {
  const ports = await openPorts();
  await collect(system(ingestion(ports, [revisions(1)], '').present, ports));
  await ports.models.adopt(modelFiles());
  const [{ page, version }] = await ports.graph.stalePages(1, 1);
  ports.reader.read.mockImplementationOnce(async () => {
    await ports.graph.writePages([{ page, version: { ...version, kind: 'suppress' }, facts: [] }]);
    throw new OutageError('down');
  });
  expect(await typesOf(refresh(ports, ended))).toEqual(['outage']);
});

describe('the system', () => {
  test('builds on while a round runs, and ends with every page read by the last model', async () => {
    const { readerOf, starter } = await import('../support/encoder.js');
    const ports = await openPorts();
    // Only pages with labels start a round.
    ports.reader.read.mockImplementation(
      readerOf({ ...starter, spec: { ...starter.spec, properties: [] } }).read,
    );
    ports.trainer.train.mockImplementationOnce(async () => {
      await vi.waitFor(async () => expect((await ports.graph.counts()).pages).toBe(30), 60_000);
      return { model: modelFiles(), report: roundReport(true), samples: [] };
    });
    await collect(
      system(ingestion(ports, [revisions(30)], '').present, ports, { ports, settings: SETTINGS }),
    );
    expect(await ports.models.epoch()).toBe(3);
    expect(await ports.graph.stalePages(3, 100)).toEqual([]);
    expect(await ports.graph.stalePages(4, 100)).toHaveLength(30);
  });

  test('does not refresh for ever a page that the new model cannot read', async () => {
    const ports = await openPorts();
    await collect(system(ingestion(ports, [revisions(1)], '').present, ports));
    await ports.models.adopt(modelFiles());
    ports.reader.read.mockRejectedValue(new Error('SIGSEGV'));
    expect(await typesOf(system(EMPTY, ports))).toEqual(['dead-letter', 'refreshed']);
  });
});
