import { mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { lastValueFrom, toArray } from 'rxjs';
import { expect, onTestFinished, test } from 'vitest';
import { openLocalState } from '../../../connectors/embedded/local-state.js';
import { openSqliteLog } from '../../../connectors/embedded/sqlite-log.js';
import { openFolder } from '../../../connectors/files/input-folder.js';
import type { Revision } from '../../../schemas/revision.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { isRemoval } from '../../../src/core/version.js';
import { newestOfEachPage } from '../../../src/graph/page-steps.js';
import { arrivedRevision } from '../../../src/log/arrival.js';
import { ingestion } from '../../../topologies/ingest.js';
import { admission } from '../../support/following.js';
import { knowledgeBase } from '../../support/pages.js';
import { scratchFolder } from '../../support/scratch.js';

function setUp() {
  const [root, data] = [scratchFolder(), scratchFolder()];
  const [log, state] = [openSqliteLog(join(data, 'log')), openLocalState(join(data, 'state'))];
  onTestFinished(async () => void (await Promise.all([log.close(), state.close()])));
  const ports = { log, checkpoints: state.checkpoints, ...admission({}) };
  const context = { logger: SILENT, kb: async () => knowledgeBase([]) };
  const path = (name: string) => join(root, name);
  const start = (name = '') => {
    const folder = openFolder(path(name), {}, context, [path('data')]);
    const { present } = ingestion(ports, [{ folder, holdings: state.holdings }], '');
    return () => lastValueFrom(present.pipe(toArray()));
  };
  return {
    path,
    start,
    run: (name?: string) => start(name)(),
    write(name: string, content: string | Buffer) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), content);
    },
    /** The texts that a graph would hold. */
    async texts() {
      const revisions: Revision[] = [];
      for await (const record of log.read('revisions')) revisions.push(arrivedRevision(record));
      return [...newestOfEachPage(revisions)].flatMap((one) => (isRemoval(one) ? [] : one.text)).sort();
    },
  };
}

const line = (pageId: number, text: string) =>
  `${JSON.stringify({ source: 'news', pageId, timestamp: '2024-03-04', text })}\n`;

test('reads documents at any depth, names those that it can’t, and sends nothing twice', async () => {
  const { write, run, texts } = setUp();
  for (const name of ['a.txt', 'b.js/a.txt', 'c.md', '.git/d', 'e.txt~', 'f.png', 'data/g.txt', 'h.pdf'])
    write(name, name);
  const refusal = { type: 'notice', message: expect.stringMatching(/h.pdf is a PDF file.*pdftotext/) };
  expect(await run()).toContainEqual(refusal);
  expect(await texts()).toEqual(['a.txt', 'b.js/a.txt', 'c.md']);
  expect(await run()).toEqual([refusal]);
});

test('a moved file is sent before its old page is deleted, and a moved file of revisions deletes nothing', async () => {
  const { write, path, run } = setUp();
  write('a.txt', 'A');
  write('b.jsonl', line(1, 'B'));
  await run();
  renameSync(path('a.txt'), path('z.txt'));
  renameSync(path('b.jsonl'), path('y.jsonl'));
  expect(await run()).toMatchObject([
    { revision: { text: 'B' } },
    { revision: { text: 'A' } },
    { revision: { kind: 'delete', pageId: expect.stringMatching(/^a-/) } },
  ]);
});

test.each([
  ['a.txt', 'A'],
  ['a.jsonl', line(1, 'A')],
])('%s has its pages again when it is put back untouched', async (name, content) => {
  const { write, path, run, texts } = setUp();
  write(`news/${name}`, content);
  await run('news');
  renameSync(path(`news/${name}`), path(name));
  await run('news');
  expect(await texts()).toEqual([]);
  renameSync(path(name), path(`news/${name}`));
  await run('news');
  expect(await texts()).toEqual(['A']);
});

test('a file that turns unreadable keeps its pages, and a folder deletes none of its neighbour’s', async () => {
  const { write, run, texts } = setUp();
  write('news/a.txt', 'A');
  write('news/b.jsonl', line(1, 'B'));
  write('news2/c.txt', 'C');
  await run();
  write('news/a.txt', Buffer.from('Café', 'latin1'));
  write('news/b.jsonl', line(1, 'B').slice(0, -4));
  expect(await run('news')).toMatchObject([{ type: 'unreadable' }, { type: 'dead-letter' }]);
  await run('news');
  expect(await texts()).toEqual(['A', 'B', 'C']);
});

test('while it is watched, a change counts once it has stood, and a folder that is away deletes nothing', async () => {
  const { write, path, start, texts } = setUp();
  write('news/a.txt', 'A');
  const pass = start('news');
  await pass();
  rmSync(path('news/a.txt'));
  write('news/b.txt', 'Half');
  expect(await pass()).toEqual([]);
  write('news/b.txt', 'Whole text');
  await pass();
  await pass();
  renameSync(path('news'), path('away'));
  expect([await pass(), await pass()]).toMatchObject([[{ type: 'unreadable' }], []]);
  expect(await texts()).toEqual(['Whole text']);
});

test('after any writes, removals and restores, the pages are those of the files', async () => {
  const step = fc.record({
    name: fc.constantFrom('a.txt', 'b/a.txt', 'c.jsonl'),
    words: fc.subarray(['one', 'two']),
    year: fc.constantFrom('2020', '2021'),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 8 }), async (steps) => {
    const { write, path, run, texts } = setUp();
    const files = new Map<string, string[]>();
    for (const { name, words, year } of steps) {
      const hasLines = name.endsWith('.jsonl');
      files.set(name, hasLines || !words.length ? words : [words.join()]);
      write(name, hasLines ? words.map((word) => line(word.charCodeAt(0), word)).join('') : words.join());
      utimesSync(path(name), new Date(year), new Date(year));
      if (!words.length) rmSync(path(name));
      await run();
      expect(await texts()).toEqual([...files.values()].flat().sort());
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});
