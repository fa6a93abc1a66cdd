import { lastValueFrom, takeWhile, tap } from 'rxjs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readModelFolder } from '../../../connectors/files/model-folder.js';
import type { Tensors } from '../../../connectors/tensors/index.js';
import { unpack } from '../../../schemas/codec.js';
import { GroupsMessage } from '../../../schemas/groups.js';
import type { ModelFiles } from '../../../schemas/model.js';
import { packaged } from '../../../src/app/package.js';
import type { Settings } from '../../../src/app/settings.js';
import { openBuild, openRun, openTrain, type RunSettings, type Stream } from '../../../src/app/streams.js';
import { Tally } from '../../../src/app/tally.js';
import { Wiring, withWiring } from '../../../src/app/wiring.js';
import { TITLE, type Mention } from '../../../src/core/document.js';
import { digest } from '../../../src/core/identity.js';
import { FORMER_STARTER } from '../../../src/train/models/format-1.js';
import { descendsFrom } from '../../../src/train/models/succession.js';
import { readModelHistory } from '../../../src/train/models/history.js';
import { ModelRegistry } from '../../../src/train/models/registry.js';
import { RequestFault } from '../../../src/core/ports/errors.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import type { Reader } from '../../../src/core/ports/reader.js';
import type { RoundRequest } from '../../../src/train/trainer.js';
import type { StreamEvent } from '../../../topologies/events.js';
import { collect } from '../../connectors/log.contract.js';
import { linesOf, SAMPLE } from '../../support/cli.js';
import { exported, status } from '../../support/deployment.js';
import { firstRelease } from '../../support/first-release.js';
import { modelFiles, roundReport } from '../../support/models.js';
import { scratchFile } from '../../support/scratch.js';

/** Those that the first release's model had learned. */
const LEARNED = ['P569', 'P19', 'P69', 'P108', 'P39'];
const STORED_PAGES = 41;

function knowing(ids: string[]): ModelFiles {
  const files = modelFiles();
  return {
    ...files,
    spec: { ...files.spec, properties: ids.map((id) => ({ ...files.spec.properties[0]!, id })) },
  };
}

/** It finds a page's subject and its links, which is enough to label, and no fact. */
const readLinks: Reader['read'] = async (_, { page, prose }) => {
  const { title = '' } = page;
  const spans = prose.sentences.flatMap(({ text, links }, sentence) =>
    links.map(({ start, end, title }) => ({
      sentence,
      start,
      end,
      text: text.slice(start, end),
      link: { title },
    })),
  );
  const mentions = [
    { sentence: TITLE, start: 0, end: title.length, text: title, link: { title } },
    ...spans,
  ].map((span): Mention => ({ ...span, kind: 'other', kinds: {} }));
  return { page, prose, mentions, clusters: mentions.map((mention) => [mention]), candidates: [] };
};

/** The first release's data folder under the real wiring, with a given starter, and rounds that end as they are told. */
function upgraded(starter = knowing(LEARNED)) {
  const { data, model } = firstRelease();
  const [said, rounds] = [[] as string[], [] as RoundRequest[]];
  const gate = { verdict: 'promoted' as 'promoted' | 'refused' | 'nothing to learn' };
  const tensors = {
    probe: async () => '',
    read: vi.fn(readLinks),
    async train(request: RoundRequest) {
      rounds.push(request);
      if (gate.verdict === 'nothing to learn') return undefined;
      const report = roundReport(gate.verdict === 'promoted');
      return { model: knowing(LEARNED), report, samples: [] };
    },
  };
  const say = (line: string) => void said.push(line);
  const logger = { ...SILENT, info: say, warn: say };

  async function work(
    open: (wiring: Wiring) => Promise<Stream>,
    settings: Settings = {},
    goesOn: (event: StreamEvent) => boolean = () => true,
  ) {
    const wiring = new Wiring({ data, wikidata: SAMPLE.wikidata, ...settings }, logger);
    Object.assign(wiring, { tensors: () => tensors as unknown as Tensors });
    Object.assign(wiring.model, { starter: () => starter });
    const tally = new Tally(logger);
    try {
      const events = (await open(wiring)).events.pipe(
        tap((event) => tally.note(event)),
        takeWhile(goesOn),
      );
      await lastValueFrom(events, { defaultValue: undefined });
    } finally {
      await wiring.close();
    }
    return tally;
  }
  const run = (settings: Settings & RunSettings = {}, lines: string[] = []) =>
    work(
      (wiring) => openRun(wiring, { input: [scratchFile('in.jsonl', lines.join('\n'))], ...settings }),
      settings,
    );
  const inStores = <T>(look: (wiring: Wiring) => Promise<T>) => withWiring({ data }, SILENT, look);
  const withModels = <T>(look: (models: ModelRegistry) => Promise<T>) =>
    inStores(async (wiring) => look(new ModelRegistry(await wiring.log())));
  const history = () =>
    inStores(async (wiring) =>
      (await readModelHistory(await wiring.log())).entries
        .map(({ event, standsIn }) => (standsIn ? 'stands in' : event))
        .slice(2),
    );
  const facts = () => exported({ data });
  return {
    data,
    model,
    starter,
    said,
    rounds,
    gate,
    tensors,
    work,
    run,
    inStores,
    withModels,
    history,
    facts,
  };
}

const pageOf = (pageId: number) =>
  JSON.parse(linesOf(SAMPLE.revisions).find((line) => JSON.parse(line).pageId === pageId)!);
const edit = (pageId: number) =>
  JSON.stringify({ ...pageOf(pageId), revisionId: 9999, timestamp: '2025-01-01' });
const pagesIn = ({ sample }: RoundRequest) => sample.map((bytes) => unpack(GroupsMessage, bytes).page.pageId);

test('with no training the facts stand, even if their input comes again, and the starter reads only new edits', async () => {
  const { run, facts, tensors, history, said, data } = upgraded();
  const before = await facts();
  await run({ train: false }, linesOf(SAMPLE.revisions).slice(0, 5));
  expect(await facts()).toBe(before);

  tensors.read.mockClear();
  await run({ train: false }, [edit(3)]);
  expect(tensors.read.mock.calls.map(([, { page }]) => page.pageId)).toEqual(['3']);
  const others = (lines: string) => lines.split('\n').filter((line) => !line.includes('"pageId":"3"'));
  expect(others(before)).not.toEqual(before.split('\n'));
  expect((await facts()).split('\n')).toEqual(others(before));
  expect([await history(), (await status({ data })).deadLetters]).toEqual([['stands in'], 1]);
  expect(said.join()).toMatch(/Model 2 is from an earlier factstream.*--no-train no successor comes/);
});

test('a successor is trained from the starter on all the stored pages, once, and the old weights stay', async () => {
  const { run, rounds, starter, history, inStores, model, data } = upgraded(
    readModelFolder(packaged('starter')),
  );
  const oldChunks = () =>
    inStores(async (wiring) =>
      (await collect((await wiring.log()).read('model-chunks'))).map(({ value }) => digest(value)),
    );
  const before = await oldChunks();
  const tally = await run({ model, roundPages: 1 });
  expect([tally.relabelled, tally.refreshed, tally.deadLetters]).toEqual([STORED_PAGES, STORED_PAGES, 0]);
  expect(rounds).toHaveLength(1);
  expect([rounds[0]!.afresh, Buffer.compare(rounds[0]!.from.weights, starter.weights)]).toEqual([false, 0]);
  expect(pagesIn(rounds[0]!)).toHaveLength(STORED_PAGES);
  expect(pagesIn(rounds[0]!)).not.toContain('31');

  expect(String(await run({ model }))).toBe('nothing new');
  expect([await history(), (await status({ data })).model]).toEqual([
    ['stands in', 'promoted'],
    { epoch: 4, rounds: 2 },
  ]);
  await inStores(async (wiring) => {
    const models = new ModelRegistry(await wiring.log());
    for (let i = 0; i < 6; i++) await models.record(modelFiles(), roundReport(true));
  });
  expect((await oldChunks()).slice(0, before.length)).toEqual(before);
});

test.each(['refused', 'nothing to learn'] as const)(
  'after "%s" the starter is the successor',
  async (verdict) => {
    const { run, gate, withModels, starter } = upgraded();
    gate.verdict = verdict;
    expect((await run()).refreshed).toBe(STORED_PAGES);
    expect(await withModels((models) => models.serving())).toMatchObject({
      epoch: 4,
      files: { weights: starter.weights },
    });
  },
);

test('but not while it would drop a learned property that is kept, unless the user accepts that', async () => {
  const lacking = () => {
    const deployment = upgraded(knowing(LEARNED.filter((id) => id !== 'P39')));
    deployment.gate.verdict = 'refused';
    return deployment;
  };
  const { run, facts, said, withModels } = lacking();
  const before = await facts();
  expect((await run()).refreshed).toBe(0);
  expect(await facts()).toBe(before);
  expect(said.at(-1)).toMatch(/facts of model 2 still stand.* P39\./);
  expect(await withModels((models) => models.accept())).toBe(4);
  expect((await run({ train: false })).refreshed).toBe(STORED_PAGES);
  expect(await withModels((models) => models.accept())).toBeUndefined();

  expect((await lacking().run({ property: ['P19'] })).refreshed).toBe(STORED_PAGES);
});

test('a trainer of its own waits for the builder, whose relabelling goes on where it stopped', async () => {
  const { work, rounds, facts, history, tensors } = upgraded();
  const before = await facts();
  const train = () => work((wiring) => openTrain(wiring, {}, true));
  const build = (goesOn?: (event: StreamEvent) => boolean) =>
    work((wiring) => openBuild(wiring, true), {}, goesOn);
  await train();

  // Each batch takes so long that its end is noted.
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  tensors.read.mockImplementation((...given) => (vi.setSystemTime(Date.now() + 5000), readLinks(...given)));
  let labelled = 0;
  await build(({ type }) => type !== 'migrated' || ++labelled <= 16);
  await train();
  expect(rounds).toEqual([]);

  expect((await build()).relabelled).toBe(STORED_PAGES - 16);
  expect(await facts()).toBe(before);
  await train();
  expect(pagesIn(rounds[0]!)).toHaveLength(STORED_PAGES);
  expect(await build()).toMatchObject({ relabelled: 0, refreshed: STORED_PAGES });
  expect(await history()).toEqual(['stands in', 'promoted']);
});

test('a page whose lookups keep failing holds no successor back', async () => {
  const { work, tensors, said, rounds } = upgraded();
  tensors.read.mockImplementation((model, parsed) =>
    parsed.page.pageId === '3' ? Promise.reject(new RequestFault('HTTP 500')) : readLinks(model, parsed),
  );
  expect(await work((wiring) => openBuild(wiring, true))).toMatchObject({
    relabelled: STORED_PAGES - 1,
    deadLetters: 0,
  });
  expect(said.join()).toContain('Page samplewiki:3 could not be labelled');
  await work((wiring) => openTrain(wiring, {}, true));
  expect(rounds).toHaveLength(1);
});

test('a model that is named at the upgrade serves at once, and the pages are still labelled again', async () => {
  const { run, history } = upgraded();
  // This log's models do not descend from a starter.
  expect(await run({ model: 'starter' })).toMatchObject({ relabelled: STORED_PAGES, rounds: 1 });
  expect(await history()).toEqual(['imported', 'promoted']);
});

/** Appends a copy of the last model of format 1, as its next epoch. */
async function amendInFormat1(wiring: Wiring, change: (manifest) => object, more: object = {}) {
  const log = await wiring.log();
  const last = JSON.parse(String((await collect(log.read('models'))).at(-1)!.value));
  const message = { v: 1, at: last.at, epoch: last.epoch + 1, manifest: change(last.manifest), ...more };
  await log.append('models', [{ key: '', value: Buffer.from(JSON.stringify(message)) }]);
}

test("the user's decoder, constraints and properties are carried over, and a change of them ends no wait", async () => {
  const { run, inStores, withModels, history } = upgraded();
  const decoder = {
    method: 'greedy',
    constraints: [{ type: 'one-owner', property: 'P39', source: 'user', strength: 1 }],
  };
  await inStores((wiring) =>
    amendInFormat1(wiring, (manifest) => ({ ...manifest, spec: { ...manifest.spec, decoder } }), {
      amends: 2,
      properties: ['P39'],
    }),
  );
  await run({ train: false });
  expect(await withModels((models) => models.serving())).toMatchObject({
    properties: ['P39'],
    files: { spec: { decoder } },
  });
  expect((await run({ train: false, decoder: 'independent' })).refreshed).toBe(0);
  expect(await history()).toEqual(['amended', 'stands in', 'stands in']);
});

test("a model of the paper's profile gets a successor of that profile, and no other model does", async () => {
  const { run, inStores, rounds } = upgraded();
  const settings = { model: 'none', profile: 'paper' } as const;
  await expect(run(settings)).rejects.toThrow('can only shape a first model');
  await inStores((wiring) =>
    amendInFormat1(wiring, (manifest) => ({ ...manifest, spec: { ...manifest.spec, profile: 'paper' } })),
  );
  await run(settings);
  expect(rounds).toMatchObject([{ afresh: true, settings: { profile: 'paper' } }]);
});

test('no rollback goes to a retired model, and one to the starter has it read every page', async () => {
  const { run, withModels } = upgraded();
  const rollBack = (to?: number) => withModels((models) => models.rollBack(to));
  await expect(rollBack()).rejects.toThrow("Model 1 is from an earlier factstream, and can't run");
  await run();
  await expect(rollBack(2)).rejects.toThrow("Model 2 is from an earlier factstream, and can't run");
  expect(await rollBack()).toEqual({ epoch: 5, restores: 3 });
  expect((await run({ train: false })).refreshed).toBe(STORED_PAGES);
});

test('"--model starter" names what it always did, as long as the models descend from the former starter', () => {
  const model = { profile: 'stream', decoder: {}, properties: [], learned: [], origin: 'first' };
  const retired = [
    { ...model, epoch: 1, hash: 'first', weights: FORMER_STARTER },
    { ...model, epoch: 2, hash: 'second', weights: 'trained' },
  ];
  const descends = (formerly: string | undefined, origin: string) =>
    descendsFrom({ files: modelFiles(), formerly }, { epoch: 3, origin, retired });
  expect([descends(FORMER_STARTER, 'first'), descends('trained', 'first')]).toEqual([true, true]);
  expect([
    descends(FORMER_STARTER, 'later'),
    descends('other', 'first'),
    descends(undefined, 'first'),
  ]).toEqual([false, false, false]);
});
