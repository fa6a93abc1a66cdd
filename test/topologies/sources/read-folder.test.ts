import { mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { lastValueFrom, toArray } from 'rxjs';
import { expect, onTestFinished, test } from 'vitest';
import { openLocalState } from '../../../connectors/embedded/local-state.js';
import { openSqliteLog } from '../../../connectors/embedded/sqlite-log.js';
import { openInput } from '../../../connectors/files/input-file.js';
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

function setUp(usual = {}) {
  const [root, data] = [scratchFolder(), scratchFolder()];
  const [log, state] = [openSqliteLog(join(data, 'log')), openLocalState(join(data, 'state'))];
  onTestFinished(async () => void (await Promise.all([log.close(), state.close()])));
  const ports = { log, ...state, ...admission({}) };
  const context = { logger: SILENT, kb: async () => knowledgeBase([]) };
  const path = (name: string) => join(root, name);
  const start = (name = '', settings = usual) => {
    const input = name.includes('.')
      ? openInput(path(name), settings, context)
      : openFolder(path(name), settings, context, [path('data')]);
    const { present } = ingestion(ports, [input], '');
    return () => lastValueFrom(present.pipe(toArray()));
  };
  return {
    log,
    path,
    start,
    run: (name?: string, settings?: object) => start(name, settings)(),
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

const line = (pageId: number, text: string, day = 4) =>
  `${JSON.stringify({ source: 'news', pageId, timestamp: `2024-03-0${day}`, text })}\n`;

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

test('a renamed folder has its pages once, though a file was edited or removed meanwhile', async () => {
  const { write, path, run, texts } = setUp();
  for (const name of ['a', 'b', 'sub/c', 'edited', 'removed']) write(`old/news/${name}.txt`, name);
  write('old/news/d.jsonl', line(1, 'd'));
  await run('old/news');
  renameSync(path('old'), path('new'));
  write('new/news/edited.txt', 'changed');
  rmSync(path('new/news/removed.txt'));
  expect(await run('new/news')).toContainEqual({
    type: 'notice',
    message: expect.stringContaining('has moved'),
  });
  expect(await texts()).toEqual(['a', 'b', 'changed', 'd', 'sub/c']);
  renameSync(path('new'), path('old'));
  await run('old/news');
  expect(await texts()).toEqual(['a', 'b', 'changed', 'd', 'sub/c']);
});

test('a folder that is away, or that has a copy, keeps its pages, but for a file that has moved', async () => {
  const { write, path, run, texts } = setUp();
  for (const name of ['1', '2', '3']) write(`monday/${name}.txt`, `Monday ${name}`);
  write('kept/1.txt', 'Copied');
  for (const name of ['monday', 'kept']) await run(name);
  write('tuesday/1.txt', 'Copied');
  write('tuesday/2.txt', 'Tuesday');
  renameSync(path('monday/3.txt'), path('tuesday/3.txt'));
  rmSync(path('monday'), { recursive: true });
  await run('tuesday');
  expect(await texts()).toEqual(['Copied', 'Copied', 'Monday 1', 'Monday 2', 'Monday 3', 'Tuesday']);
});

test.each([
  ['txt', 'A'],
  ['csv', 'id,text\n1,A\n'],
])('a renamed %s file that is named by itself has its pages once, and a copy its own', async (kind, text) => {
  const { write, path, run, texts } = setUp();
  const [a, b, c] = [`a.${kind}`, `b.${kind}`, `news/c.${kind}`];
  write(a, text);
  write('news/.hidden.txt', 'Hidden');
  for (const name of [a, 'news/.hidden.txt']) await run(name);
  for (const [from, to, input] of [
    [a, b, b],
    [b, a, a],
    [a, c, 'news'],
    [c, b, b],
  ]) {
    renameSync(path(from), path(to));
    await run(input);
    expect(await texts()).toEqual(['A', 'Hidden']);
  }
  write(a, text);
  await run(a);
  expect(await texts()).toEqual(['A', 'A', 'Hidden']);
});

test.each([
  ['news/a.txt', { source: 'x' }, {}],
  ['news', { source: 'x' }, {}],
  ['news', {}, { source: 'x' }],
])(
  'what %s gave with %j stays when its folder is read with %j, until it is removed',
  async (name, one, other) => {
    const { write, path, run, texts } = setUp();
    write('news/a.txt', 'A');
    await run(name, one);
    await run('news', other);
    expect(await texts()).toEqual(['A', 'A']);
    rmSync(path('news/a.txt'));
    await run('news', other);
    expect(await texts()).toEqual([]);
  },
);

test('a file of revisions loses its pages of any source, whatever --source says', async () => {
  const { write, run, texts } = setUp();
  write('news/a.jsonl', line(1, 'A') + line(2, 'B'));
  await run('news');
  write('news/a.jsonl', line(2, 'B'));
  await run('news', { source: 'x' });
  expect(await texts()).toEqual(['B']);
});

const row = (text: string) => `key,text\n1,${text}\n`;
const KEYED = { fields: { id: 'key' } };

test.each([
  ['a later revision', 'jsonl', line(1, 'A'), line(1, 'B', 5), ['B']],
  ['the same revision', 'jsonl', line(1, 'A'), line(1, 'A'), ['A']],
  ['only an older revision', 'jsonl', line(1, 'A'), line(1, 'B', 3), []],
  ['a record with no time', 'csv', row('A'), row('B'), ['B']],
])('a file is removed after another input has sent %s', async (_, kind, own, other, left) => {
  const { write, path, run, texts } = setUp(kind === 'csv' ? KEYED : {});
  write(`news/a.${kind}`, own);
  await run('news');
  write(`b.${kind}`, other);
  await run(`b.${kind}`);
  rmSync(path(`news/a.${kind}`));
  await run('news');
  expect(await texts()).toEqual(left);
});

test("a removed file's page stays where a producer has sent a later revision, and goes where only that file has", async () => {
  const { write, path, run, texts, log } = setUp();
  write('news/a.jsonl', line(1, 'A') + line(2, 'B'));
  await run('news');
  await log.append('revisions', [{ key: 'news:1', value: Buffer.from(line(1, 'Produced', 5)) }]);
  write('news/a.jsonl', line(2, 'Named', 6));
  await run('news/a.jsonl');
  rmSync(path('news/a.jsonl'));
  await run('news');
  expect(await texts()).toEqual(['Produced']);
});

test.each([
  ['news/a.jsonl', line(1, 'Oldest', 2) + line(1, 'Old', 3), 'news/b.jsonl', line(1, 'New')],
  ['other/a.jsonl', line(1, 'Old', 3), 'news/b.jsonl', line(1, 'New')],
  ['news/a.csv', row('Old'), 'news/b.csv', row('New')],
])('%s has its page again once the file that displaced it is removed', async (first, old, second, text) => {
  const { write, path, run, texts } = setUp(first.endsWith('.csv') ? KEYED : {});
  write(first, old);
  write(second, text);
  const seen = [];
  for (const name of [undefined, second, first]) {
    if (name) rmSync(path(name));
    for (const folder of [dirname(first), dirname(second)]) await run(folder);
    seen.push(await texts());
  }
  expect(seen).toEqual([['New'], ['Old'], []]);
});

test('after any writes and removals of files that share pages, each page has its newest text', async () => {
  const step = fc.record({
    names: fc.subarray(['a.jsonl', 'b.jsonl', 'c.jsonl'], { minLength: 1 }),
    pages: fc.subarray([1, 2]),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 6 }), async (steps) => {
    const { write, path, run, texts } = setUp();
    const files = new Map<string, { page: number; text: string }[]>();
    let minute = 10;
    for (const { names, pages } of steps) {
      for (const name of names) {
        const held = pages.map((page) => ({ page, text: String(++minute) }));
        const revision = ({ page, text }) =>
          JSON.stringify({ source: 'news', pageId: page, timestamp: `2024-03-04T10:${text}:00Z`, text });
        files.set(name, held);
        write(name, held.map(revision).join('\n'));
        if (!pages.length) rmSync(path(name));
      }
      await run();
      const all = [...files.values()].flat().sort((a, b) => a.text.localeCompare(b.text));
      expect(await texts()).toEqual([...new Map(all.map(({ page, text }) => [page, text])).values()].sort());
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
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
