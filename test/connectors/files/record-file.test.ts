import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFile } from '../../support/scratch.js';
import { read } from './support.js';

const fields = { text: 'body', id: 'story id', date: 'published' };
const TEXT = '"Halm, AB"; it is old.\nSo is Orla.';
const CELL = `"${TEXT.replaceAll('"', '""')}"`;
const line = (record: object) => `${JSON.stringify(record)}\n`;

test.each([
  ['a.csv', `story id,body,published\n7,${CELL},2024-03-04\n`],
  ['a.CSV', `\uFEFF"Story ID"; Body ;Published;\r\n;;;\r\n 7 ; ${CELL};4 March 2024;\r\n\r\n`],
  ['a.tsv', `sep=\t\rOur "stories\r\r\tpublished\tbody\tstory_id\r0\t2024-03-04T23:00-05:00\t${CELL}\t7`],
  ['a.csv', `story id|body|published\n7|${CELL}|2024-03-04\nstory id|body|published\n`],
  ['a.csv', `Stories, from Wire, in March\nSource,Wire\nstory id,body,published\n7,${CELL},2024-03-04`],
  ['a.csv', `story id;body;published;"a, b, c, d, e"\n7;${CELL};2024-03-04;`],
  ['a.csv', ['```csv', 'story id,body,published', `7,${CELL},2024-03-04`, '```'].join('\n')],
  ['a.jsonl', line({ storyId: 7, Body: TEXT, published: 1709550000, source: 'Wire', subject: 'Ships' })],
  ['a', line({ story_id: '7', body: TEXT, published: 1709550000000, title: null })],
])('reads %s (%#) by its own names', async (name, content) => {
  const { items, error, logged } = await read(scratchFile(name, content), { fields });
  expect({ error, logged }).toEqual({ error: undefined, logged: [] });
  expect(items).toMatchObject([
    { revision: { source: 'file', pageId: '7', format: 'text', text: TEXT, date: '2024-03-04' } },
  ]);
  expect(items[0].revision.subject).toBeUndefined();
});

test('reaches into nested JSON, and names a field that no record has', async () => {
  const path = scratchFile('a.jsonl', line({ story: { html: '<p>Orla.', at: '2024-03-04' } }));
  const settings = {
    fields: { text: 'story.html', timestamp: 'story.at', title: 'hedline' },
    textFormat: 'html',
  };
  const { revisions, logged } = await read(path, { ...settings, source: 'wire' });
  expect(revisions).toMatchObject([
    { source: 'wire', format: 'html', timestamp: '2024-03-04T00:00:00.000Z' },
  ]);
  expect(revisions[0].factstream).toBeUndefined();
  expect(logged).toEqual([expect.stringContaining('"hedline"')]);
});

test('needs no mapping for the usual names, and two files that count from 1 share no page', async () => {
  const files = [
    scratchFile('a.csv', 'id,text\n1,Orla.'),
    scratchFile('a.jsonl', line({ id: 1, text: 'Orla.' })),
  ];
  const [a, b] = await Promise.all(files.map(async (path) => (await read(path)).revisions[0]));
  expect([a, b]).toMatchObject(
    Array(2).fill({ text: 'Orla.', date: 'unknown', factstream: { snapshot: true } }),
  );
  expect(a.pageId).not.toBe(b.pageId);
});

test.each([
  ['6.3.2024', '21.3.2024', '2024-03-06'],
  ['06/03/2024 10:20', '03/21/2024', '2024-06-03'],
])('%s is read as a later row’s %s is', async (first, later, date) => {
  const path = scratchFile('a.csv', `story id,body,published\n7.0,A,${first}\n8,B,\n9,C,${later}`);
  expect((await read(path, { fields })).revisions).toMatchObject([
    { pageId: '7', date },
    {},
    { date: '2024-03-21' },
  ]);
});

test('a lone column is never parted, and its rows are pages of their own', async () => {
  const { revisions } = await read(scratchFile('a.csv', 'text\nOrla, a port; old.\n"Halm" is 5" wide.\n'));
  expect(revisions.map(({ text }) => text)).toEqual(['Orla, a port; old.', '"Halm" is 5" wide.']);
  expect(revisions[0].pageId).not.toBe(revisions[1].pageId);
});

test('sets a wrong row aside with its line, tells of a repeated id, and reads on', async () => {
  const rows = [
    '1,"A\r\nB",',
    '2,Orla, a port,2024-03-04',
    '3,C,03/04/2024',
    ',D,',
    '1.2E+17,E,',
    '6',
    '1,F,',
  ];
  const path = scratchFile('a.csv', ['story id,body,published', ...rows].join('\r\n'));
  const { items, logged } = await read(path, { fields });
  expect(items.map((item) => `${item.line} ${item.reason ?? item.revision.text}`)).toEqual(
    [
      /^2 A/,
      /^4 .*more cells/,
      /^5 .*ambiguous/,
      /^6 .*no "story id"/,
      /^7 .*rounded/,
      /^8 .*no "body"/,
      /^9 F/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(logged).toEqual([expect.stringContaining('line 9 repeats an id')]);
});

test.each([
  ['id,story\n1,A', 0, /no column "text", but id, story: .*--fields/],
  ['id,type,body\n1,text,"A, b."\n2,text,C', 0, /no column "text", but id, type, body/],
  ['text,Text\nA,B', 0, /more than one column "text"/],
  ['id,text\n1,A\n2,"B\n3,C', 1, /line 3: a quote is never closed/],
  ['id,text\n1,A\n2,"B\n3,"C"\n4,D', 1, /line 3: a quote is never closed/],
  [Buffer.from('id,text\n1,A\n2,Café.\n', 'latin1'), 1, /line 3: it is not UTF-8/],
  [Buffer.from('\uFEFFid,text', 'utf16le'), 0, /not UTF-8/],
])('stops at what is wrong with %j', async (content, before, cause) => {
  const { revisions, error } = await read(scratchFile('a.csv', content));
  expect([revisions.length, error]).toEqual([before, expect.stringMatching(cause)]);
});

test('JSON lines that are neither revisions nor mapped say what to pass', async () => {
  const { items } = await read(scratchFile('a.jsonl', line({ body: 'Orla.' })));
  expect(items).toMatchObject([{ reason: expect.stringContaining('--fields') }]);
});

test('any text comes back from its cell as it was', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a é",;\t|\r\n') }).map((rest) => `A${rest}`);
  const property = fc.asyncProperty(fc.array(text), fc.constantFrom(...',;\t|'), async (texts, delimiter) => {
    const rows = [['id', 'text'], ...texts.entries()];
    const { revisions } = await read(
      scratchFile('a.csv', stringify(rows, { delimiter, quoted_match: /[\r\n]/ })),
    );
    expect(revisions.map(({ text }) => text)).toEqual(texts);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
