import { cpSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { IndexDraft } from '../../../connectors/wikidata/index-draft.js';
import { withWiring } from '../../../src/app/wiring.js';
import { openDumpIndex, openExistingIndex, selectionOf } from '../../../connectors/wikidata/dump-index.js';
import { UsageError } from '../../../src/core/ports/errors.js';
import type { KnowledgeBase } from '../../../src/core/ports/knowledge-base.js';
import { SILENT } from '../../../src/core/ports/logger.js';

let dir: string;
let indexDir: string;
beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), 'factstream-dump-'));
  indexDir = join(dir, 'index');
});
afterEach(() => {
  vi.restoreAllMocks();
  rmSync(dir, { recursive: true });
});

const entity = (id: string, label: string, more = {}) =>
  JSON.stringify({ id, labels: { en: { value: label } }, ...more });
const town = entity('Q1', 'Lunsby', { sitelinks: { enwiki: { title: 'Lunsby (town)' } } });
const property = entity('P19', 'place of birth');

function dump(content: string | Buffer, name = 'dump.json'): string {
  writeFileSync(join(dir, name), content);
  return join(dir, name);
}

async function labels(opening: Promise<KnowledgeBase> | KnowledgeBase | undefined) {
  const base = await opening;
  const found = await base?.entities(['Q1', 'P19', 'Q404']);
  await base?.close();
  return [...(found?.values() ?? [])].map(({ label }) => label);
}

test.each([
  ['array.json', `[\n${town},\n${property}\n]\n`],
  ['closed-head.json', `\uFEFF[\r\n${town},\r\n${property},\r\n]\r\n\r\n`],
  ['grepped.json', `${town},\n${property},\n`],
  ['two-arrays.json', `[\n${town}\n]\n[\n${property}\n]\n`],
  ['one-line.json', `[${town},${property}]`],
  ['lines.jsonl.gz', gzipSync(`${town}\n{"id":"L1"}\n${property}`)],
])('reads %s', async (name, content) => {
  expect(await labels(openDumpIndex(dump(content, name), indexDir))).toEqual(['Lunsby', 'place of birth']);
});

test('finds items by title and by name, the likeliest ten first', async () => {
  const namesakes = Array.from({ length: 12 }, (_, n) =>
    entity(`Q${n + 2}`, 'Ship', { aliases: { en: [{ value: 'Lunsby' }] } }),
  );
  const base = await openDumpIndex(
    dump([...namesakes, town, property, entity('Q99', 'Café')].join('\n')),
    indexDir,
  );
  expect(await base.itemsByTitle(['Lunsby', 'Lunsby (town)'])).toEqual(new Map([['Lunsby (town)', 'Q1']]));
  expect(await base.itemsByName(new Set(['lunsby', 'Lunsby', 'place of birth', 'Cafe\u0301']))).toEqual(
    new Map([
      ['Lunsby', Array.from({ length: 10 }, (_, n) => `Q${n + 1}`)],
      ['Cafe\u0301', ['Q99']],
    ]),
  );
  await base.close();
});

test('builds once, and again when the dump changes', async () => {
  const add = vi.spyOn(IndexDraft.prototype, 'add');
  const path = dump(town);
  expect(openExistingIndex(indexDir)).toBeUndefined();
  await labels(openDumpIndex(path, indexDir));
  await labels(openDumpIndex(path, indexDir));
  expect(add).toHaveBeenCalledOnce();
  expect(await labels(openDumpIndex(dump(property), indexDir))).toEqual(['place of birth']);
  expect(await labels(openExistingIndex(indexDir))).toEqual(['place of birth']);
});

test('of two workers that start together, one builds the index, and later commands of both find it', async () => {
  const add = vi.spyOn(IndexDraft.prototype, 'add');
  const shared = { wikidata: dump(town), wikidataIndex: indexDir };
  const seenBy = (worker: string, settings = {}) =>
    withWiring({ data: join(dir, worker), ...settings }, SILENT, (wiring) =>
      labels(wiring.knowledge.wikidata('adopt')),
    );
  expect(await Promise.all([seenBy('a', shared), seenBy('b', shared)])).toEqual([['Lunsby'], ['Lunsby']]);
  expect(add).toHaveBeenCalledOnce();

  const other = dump(property, 'other.json');
  await expect(seenBy('c', { ...shared, wikidata: other })).rejects.toThrow('index of another dump');
  await expect(seenBy('c', { wikidataIndex: dir })).rejects.toThrow('There is no Wikidata index');
  expect(await seenBy('a', { wikidata: other })).toEqual(['place of birth']);
  expect([await seenBy('b'), await seenBy('c', { wikidataIndex: indexDir })]).toEqual([
    ['Lunsby'],
    ['Lunsby'],
  ]);
});

test('an index has its identity where that cannot be kept beside it', async () => {
  const base = await openDumpIndex(dump(town), indexDir);
  symlinkSync(join(dir, 'nowhere', 'file'), join(indexDir, 'wikidata-1.sqlite.identity'));
  expect(base.identity()).toMatch(/^\w{32}$/);
  await base.close();
});

const claim = (id: string, rank = 'normal') => [
  { mainsnak: { datavalue: { type: 'wikibase-entityid', value: { id } } }, rank },
];

test.each([false, true])('what an index selects holds until it is changed (shared: %s)', async (isShared) => {
  const paper = entity('Q1', 'A paper', { claims: { P31: claim('Q13442814') }, sitelinks: {} });
  const where = {
    data: join(dir, 'data'),
    wikidata: dump(paper),
    ...(isShared && { wikidataIndex: indexDir }),
  };
  const selected = (settings, use = 'adopt') =>
    withWiring({ ...where, ...settings }, SILENT, async ({ knowledge }) => {
      const base = await knowledge.open(use);
      return [(await base.entities(['Q1'])).size, selectionOf(base.fingerprint()).site, knowledge.hasIndexed];
    });
  expect(await selected({ wikidataKeepAll: true, wikidataSite: 'dewiki' })).toEqual([1, 'dewiki', true]);
  for (const use of ['adopt', 'borrow']) expect(await selected({}, use)).toEqual([1, 'dewiki', false]);
  const narrowed = selected({ wikidataKeepAll: false });
  if (isShared) await expect(narrowed).rejects.toThrow('another dump, copy or selection');
  else expect(await narrowed).toEqual([0, 'dewiki', true]);
});

test('leaves out papers that no link leads to and that are no class, unless all are wanted', async () => {
  const P31 = claim('Q13442814');
  const path = dump(
    [
      entity('Q1', 'A paper', { claims: { P31 }, sitelinks: { dewiki: { title: 'A' } } }),
      entity('Q2', 'Another', { claims: { P31 }, sitelinks: {} }),
      entity('Q3', 'With a page', { claims: { P31 }, sitelinks: { enwiki: { title: 'C' } } }),
      entity('Q4', 'A class', { claims: { P31, P279: claim('Q9') }, sitelinks: {} }),
      entity('Q5', 'About papers', { claims: { P31: claim('Q9'), P921: P31 }, sitelinks: {} }),
      entity('Q6', 'Once thought one', { claims: { P31: claim('Q13442814', 'deprecated') } }),
    ].join('\n'),
  );
  const info = vi.fn();
  async function kept(options) {
    const base = await openDumpIndex(path, indexDir, { ...options, logger: { ...SILENT, info } });
    const found = await base.entities(['Q1', 'Q2', 'Q3', 'Q4', 'Q5', 'Q6']);
    await base.close();
    return [...found.keys()].join(' ');
  }
  expect(await kept({})).toBe('Q3 Q4 Q5 Q6');
  expect(info.mock.calls).toEqual([[expect.stringMatching(/^Left out 2 .*--wikidata-keep-all/)]]);
  expect(await kept({ keepsAll: true })).toBe('Q1 Q2 Q3 Q4 Q5 Q6');
  expect(await kept({ site: 'dewiki' })).toBe('Q1 Q4 Q5 Q6');
});

const ships = Array.from({ length: 100 }, (_, n) => entity(`Q${n + 1}`, `Ship ${n + 1}`));
const arrayOf = (lines: string[]) => `[\n${lines.join(',\n')}\n]\n`;

/** Indexes a line a block, which takes threads. */
async function inBlocks(path: string, folder: string) {
  const info = vi.fn();
  const base = await openDumpIndex(path, folder, { blockBytes: 10, logger: { ...SILENT, info } });
  const names = await base.itemsByName(ships.map((_, n) => `Ship ${n + 1}`));
  const identity = base.identity();
  await base.close();
  return { index: { identity, names }, resumed: /after line (\d+)/.exec(info.mock.calls.join())?.[1] };
}

test('a build that is killed goes on from what it last saved', async () => {
  const [path, killed] = [dump(gzipSync(arrayOf(ships)), 'dump.json.gz'), join(dir, 'killed')];
  const { add } = IndexDraft.prototype;
  const spy = vi.spyOn(IndexDraft.prototype, 'add').mockImplementation(function (this: IndexDraft, ...block) {
    if (block[0][0]?.id === 'Q80') cpSync(indexDir, killed, { recursive: true });
    add.apply(this, block);
  });
  const { index } = await inBlocks(path, indexDir);
  expect(index.names.size).toBe(100);
  spy.mockRestore();
  expect(openExistingIndex(killed)).toBeUndefined();
  expect(await inBlocks(path, killed)).toEqual({ index, resumed: '65' });
});

test.each([
  ['is mended', ships, '51'],
  ['differs earlier too', ships.toSpliced(19, 1), '20'],
  ['is another from the start', ships.slice(40, 43), undefined],
])('after a bad line, a dump that %s keeps the work that still holds', async (_, lines, resumed) => {
  await expect(inBlocks(dump(arrayOf(ships.with(50, '{"id":"Q51","a":{}'))), indexDir)).rejects.toThrow(
    ':52: the line',
  );
  const path = dump(arrayOf(lines));
  const fresh = await openDumpIndex(path, join(dir, 'fresh'));
  const index = {
    identity: fresh.identity(),
    names: await fresh.itemsByName(ships.map((_, n) => `Ship ${n + 1}`)),
  };
  await fresh.close();
  expect(await inBlocks(path, indexDir)).toEqual({ index, resumed });
});

test('a failed build leaves the old index as it was', async () => {
  await labels(openDumpIndex(dump(town), indexDir));
  await expect(openDumpIndex(dump(`${property}\n{"id":`), indexDir)).rejects.toThrow(
    'dump.json:2: the line is not complete JSON',
  );
  expect(await labels(openExistingIndex(indexDir))).toEqual(['Lunsby']);
});

test("replaces a damaged index and draft, and clears away the first release's killed builds", async () => {
  const path = dump(town);
  await labels(openDumpIndex(path, indexDir));
  const files = readdirSync(indexDir);
  for (const name of ['wikidata-1.sqlite', 'draft.sqlite', 'building-old.sqlite'])
    writeFileSync(
      join(indexDir, name),
      'not a database, but long enough to be mistaken for the start of one',
    );
  expect(await labels(openDumpIndex(path, indexDir))).toEqual(['Lunsby']);
  expect(readdirSync(indexDir)).toEqual(files);
});

test.each([
  ['', 'is empty'],
  [Buffer.from('{"id":"Q1"}\n{"id":"Q2","labels":"Café"}', 'latin1'), 'is not UTF-8 text at line 2'],
  [`[\n${town},\n${property},\n`, 'is cut short after line 3'],
  [`[\n${town}`, 'is cut short after line 2'],
  [`[\n${town},\n[\n${property}\n]`, 'is cut short after line 2'],
  ['<mediawiki>', ':1: the line is not complete JSON'],
  [`${town}\n{"id":"Q2","labels":NaN}`, ":2: the line is not complete JSON (Unexpected token 'N'"],
  ['{"source":"wiki","pageId":1}', ':1: the line is no entity'],
])('refuses %j', async (content, reason) => {
  for (const blockBytes of [undefined, 10]) {
    const opening = openDumpIndex(dump(content), indexDir, { blockBytes });
    await expect(opening).rejects.toThrow(UsageError);
    await expect(opening).rejects.toThrow(reason);
  }
});

test('refuses a missing file', async () => {
  await expect(openDumpIndex(join(dir, 'absent.json'), indexDir)).rejects.toThrow('no such file');
});
