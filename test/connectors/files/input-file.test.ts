import { utimesSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { compareVersions } from '../../../src/core/version.js';
import { versionOf } from '../../../src/graph/page-steps.js';
import { sampleItems } from '../../support/labelled.js';
import { scratchFile } from '../../support/scratch.js';
import { dump, page, read } from './support.js';

const LINE = '{"source":"mine","pageId":1,"timestamp":"2024-03-25","text":"Café."}\n';

test.each([
  ['a.JSONL', `\uFEFF\r\n${LINE}`, 'mine wikitext'],
  ['a.txt', LINE, 'mine wikitext'],
  ['a', `damaged\n${LINE}`, 'mine wikitext'],
  ['a', gzipSync(LINE), 'mine wikitext'],
  ['a.txt', dump([page(1)]), 'runawiki wikitext'],
  ['a.XML.GZ', gzipSync(dump([page(1)])), 'runawiki wikitext'],
  ['a.WIKI', 'Orla is a port.', 'file wikitext'],
  ['a.txt', '{{Port}} Orla is a port.', 'file wikitext'],
  ['a.txt', '<b>Orla</b> is a port.', 'file text'],
  ['a.MD', `[[Orla]] is a port.\n${LINE}`, 'file markdown'],
  ['a.txt', '---\ntitle: Orla\n---\nOrla is a port.', 'file markdown'],
  ['a.htm', 'Orla is a port.', 'file html'],
  ['a', '<!DOCTYPE html>Orla is a port.', 'file html'],
])('tells the kind of %s (%#)', async (name, content, expected) => {
  const { revisions } = await read(scratchFile(name, content));
  expect(revisions.map(({ source, format }) => `${source} ${format}`)).toEqual([expected]);
});

test('a stated kind wins, and a flag that does not apply is named', async () => {
  const path = scratchFile('a.jsonl', LINE);
  expect((await read(path, { as: 'text' })).revisions).toMatchObject([{ format: 'text', text: LINE }]);
  expect((await read(path, { title: 'A' })).logged).toEqual([`--title does not apply to ${path}`]);
});

test.each([
  [
    'a.json',
    JSON.stringify(JSON.parse(LINE), null, 2),
    "indented JSON, not one revision a line: convert it with jq -c '.'",
  ],
  ['a', JSON.stringify([JSON.parse(LINE)], null, 2), "jq -c '.[]'"],
  ['a.jsonl', Buffer.from(`\uFEFF${LINE}`, 'utf16le'), 'not UTF-8'],
  ['a.xml', Buffer.from(`\uFEFF${dump([])}`, 'utf16le'), 'not UTF-8'],
  ['a.txt', Buffer.from('A\nCafé.', 'latin1'), 'not UTF-8 text at line 2'],
  ['a.txt', 'word '.repeat(500_000), '2 MiB'],
  ['a.jsonl', LINE.repeat(2).replaceAll('\n', '\r'), 'CR alone'],
  ['a.PDF', '', 'a PDF file'],
  ['a', '%PDF-1.7\n', 'pdftotext'],
  ['a.txt', '{\\rtf1 Zo\\u235?}', 'an RTF file'],
  ['a.docx', 'PK\x03\x04', 'a Word file'],
  ['a', Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'a Word file'],
  ['a.xml', '', 'no XML element'],
  ['a.xml.7z', '', '7z e -so'],
  ['a.xml.LZMA', '', 'xz -dc --format=lzma'],
  ['a', Buffer.from('28b52ffd00', 'hex'), 'zstd -dc'],
])('refuses %s (%#) with the cause', async (name, content, cause) => {
  expect(await read(scratchFile(name, content))).toMatchObject({
    items: [],
    error: expect.stringContaining(cause),
  });
});

test('sets aside a line that is not UTF-8, and reads the next', async () => {
  const { items } = await read(
    scratchFile('a.jsonl', Buffer.concat([Buffer.from(LINE, 'latin1'), Buffer.from(LINE)])),
  );
  expect(items).toMatchObject([
    { line: 1, reason: expect.stringContaining('UTF-8') },
    { line: 2, revision: { text: 'Café.' } },
  ]);
});

describe('a single page', () => {
  const only = async (path: string, settings = {}) => (await read(path, settings)).revisions[0]!;

  test('keeps its id through an edit, which is newer, and shares it with no namesake', async () => {
    const path = scratchFile('a.txt', 'Orla is a port.');
    utimesSync(path, new Date('2020-01-01'), new Date('2020-01-01'));
    const before = await only(path);
    writeFileSync(path, '');
    const after = await only(path);
    expect(before.timestamp).toBe('2020-01-01T00:00:00.000Z');
    expect(after).toMatchObject({ pageId: before.pageId, text: '' });
    expect(compareVersions(versionOf(before), versionOf(after))).toBeLessThan(0);
    expect((await only(scratchFile('a.txt', 'Orla is a port.'))).pageId).not.toBe(before.pageId);
  });

  test('of plain text keeps its line endings for spans to count, though they make no new revision', async () => {
    const text = '\r\nOrla is a port.\r\n\r\n\r\nIt is old.\r\n';
    const { revisionId } = await only(scratchFile('a.txt', '\nOrla is a port.\n\nIt is old.'));
    expect(await only(scratchFile('a.txt', text))).toMatchObject({ text, revisionId });
  });

  test('of Markdown has the title and the address that it states', async () => {
    const path = scratchFile('a.md', '---\nurl: https://news.example/a\n---\n# Orla\nIt is a port.');
    expect(await only(path)).toMatchObject({ title: 'Orla', url: 'https://news.example/a' });
    expect(await only(path, { title: 'Port' })).toMatchObject({ title: 'Port' });
  });

  test('is dated by its name, and a date of its own that can’t be used is named', async () => {
    const path = scratchFile('2024-03-06-orla.md', '---\ndate: 03/04/2024\n---\nOrla is a port.');
    const { revisions, logged } = await read(path);
    expect(revisions).toMatchObject([{ date: '2024-03-06' }]);
    expect(logged).toContainEqual(expect.stringContaining('"03/04/2024" is not one whole day'));
  });

  test('is about what its bold name or its file name names, unless told', async () => {
    const { id, title = '' } = sampleItems.find(({ title }) => title?.includes(' '))!;
    const bold = scratchFile('a.wiki', `'''${title}''' is old.`);
    const named = scratchFile(`${title.replaceAll(' ', '_')}.wiki`, "'''Zq''' is old.");
    expect(await only(bold)).toMatchObject({ subject: id, title });
    expect(await only(named)).toMatchObject({ subject: id, title });
    const told = { title: 'Orla', subject: 'Q5', source: 'mine' };
    expect(await only(bold, told)).toMatchObject(told);
  });
});
