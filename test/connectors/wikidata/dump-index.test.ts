import { mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { openDumpIndex, openExistingIndex } from '../../../connectors/wikidata/dump-index.js';
import { UsageError } from '../../../src/core/ports/errors.js';
import type { KnowledgeBase } from '../../../src/core/ports/knowledge-base.js';

let dir: string;
let indexDir: string;
beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), 'factstream-dump-'));
  indexDir = join(dir, 'index');
});
afterEach(() => rmSync(dir, { recursive: true }));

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
  const onProgress = vi.fn();
  const path = dump(town);
  expect(openExistingIndex(indexDir)).toBeUndefined();
  await labels(openDumpIndex(path, indexDir, onProgress));
  await labels(openDumpIndex(path, indexDir, onProgress));
  expect(onProgress.mock.calls).toEqual([[1]]);
  expect(await labels(openDumpIndex(dump(property), indexDir))).toEqual(['place of birth']);
  expect(await labels(openExistingIndex(indexDir))).toEqual(['place of birth']);
});

test('two builds at once leave one whole index', async () => {
  const path = dump(town);
  const both = await Promise.all([
    labels(openDumpIndex(path, indexDir)),
    labels(openDumpIndex(path, indexDir)),
  ]);
  expect(both).toEqual([['Lunsby'], ['Lunsby']]);
  expect(readdirSync(indexDir)).toHaveLength(1);
});

test('a failed build leaves the old index as it was', async () => {
  await labels(openDumpIndex(dump(town), indexDir));
  await expect(openDumpIndex(dump(`${property}\n{"id":`), indexDir)).rejects.toThrow(
    'dump.json:2: the line is not complete JSON',
  );
  expect(await labels(openExistingIndex(indexDir))).toEqual(['Lunsby']);
  expect(readdirSync(indexDir)).toHaveLength(1);
});

test('replaces a damaged index, and clears away a build killed long ago', async () => {
  const path = dump(town);
  await labels(openDumpIndex(path, indexDir));
  const [index = ''] = readdirSync(indexDir);
  writeFileSync(join(indexDir, index), 'not a database, but long enough to be mistaken for the start of one');
  writeFileSync(join(indexDir, 'building-old.sqlite'), '');
  utimesSync(join(indexDir, 'building-old.sqlite'), 0, 0);
  expect(await labels(openDumpIndex(path, indexDir))).toEqual(['Lunsby']);
  expect(readdirSync(indexDir)).toEqual([index]);
});

test.each([
  ['', 'is empty'],
  [Buffer.from('{"id":"Q1"}\n{"id":"Q2","labels":"Café"}', 'latin1'), 'is not UTF-8 text at line 2'],
  [`[\n${town},\n${property},\n`, 'is cut short after line 3'],
  [`[\n${town}`, 'is cut short after line 2'],
  [`[\n${town},\n[\n${property}\n]`, 'is cut short after line 2'],
  ['<mediawiki>', ':1: the line is not complete JSON'],
  ['{"source":"wiki","pageId":1}', ':1: the line is no entity'],
])('refuses %j', async (content, reason) => {
  const opening = openDumpIndex(dump(content), indexDir);
  await expect(opening).rejects.toThrow(UsageError);
  await expect(opening).rejects.toThrow(reason);
});

test('refuses a missing file', async () => {
  await expect(openDumpIndex(join(dir, 'absent.json'), indexDir)).rejects.toThrow('no such file');
});
