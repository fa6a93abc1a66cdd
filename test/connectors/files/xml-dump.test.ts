import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readXmlDump } from '../../../connectors/files/xml-dump.js';
import { MAX_TEXT_BYTES } from '../../../schemas/revision.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { scratchFile } from '../../support/scratch.js';
import { dump, page, read, revision, SITE } from './support.js';

/** Four bzip2 streams: the opening tag, pages with the texts "T1" and "T2", and the closing tag. */
const MULTISTREAM = Buffer.from(
  'QlpoOTFBWSZTWU+UVHsAAAAJgAAFJioAgCAAMQZMQQDT0lKEA0PxdyRThQkE+UVHsEJaaDkxQVkmU1lgrysaAAAMm4AAAvAFRAAmp91AIABqEqZPSTQaGQAVVND1BoA0aJkEohDFKu9GGKuS0xfzcSUxQIc5L3GweIUd0ueqrSbBVazY5Slc3fJohJKEH4u5IpwoSDBXlY0AQlpoOTFBWSZTWetR4akAAAybgAAC8AVEACan3UAgAEhKJiTQaHpABVU0PUGgDRoYgSIcVKlnoLWzCY1nzcZ3YeByhyTIuDtCjulz1VaTYKrWbHKUrm75NEJJQg/F3JFOFCQ61HhqQEJaaDkxQVkmU1mDF4wjAAAAmYAAAIAFJioAgCAAIgA9IQAwidbQFgvF3JFOFCQgxeMIwA==',
  'base64',
);

const readXml = (xml: string | Buffer, settings = {}) => read(scratchFile('dump.xml', xml), settings);
const textsOf = async (xml: string | Buffer) => {
  const { revisions, error } = await readXml(xml);
  expect(error).toBeUndefined();
  return revisions.map(({ text }) => text);
};
const TWO = dump([page(1), page(2)]);

test('reads a revision with the identity and URL of its page', async () => {
  const xml = dump([
    page(7, revision(11, '<text>a &lt;b&gt; &amp;amp; &#233;</text>'), "<title>Holm's\u00a0pier</title>"),
  ]);
  expect((await readXml(xml)).items).toEqual([
    {
      number: 1,
      line: 3,
      revision: {
        source: 'runawiki',
        pageId: '7',
        title: "Holm's pier",
        url: 'https://wiki.example/wiki/Holm%27s_pier',
        revisionId: '11',
        timestamp: '2011-01-02T03:04:05.000Z',
        kind: 'edit',
        format: 'wikitext',
        text: 'a <b> &amp; é',
      },
    },
  ]);
});

test.each([
  ['http://en.wikipedia.org/wiki/Main_Page', 'enwiki', 'https://en.wikipedia.org/wiki/Page_1'],
  [
    'http://a.example:81/w/index.php?title=Home',
    'a.example:81',
    'http://a.example:81/w/index.php?title=Page_1',
  ],
  ['https://a.example/wiki/index.php/Home/Start', 'a.example', 'https://a.example/wiki/index.php/Page_1'],
  ['//a.example/wiki/Home/Start', 'a.example', 'https://a.example/wiki/Page_1'],
  ['https://a.example/', 'a.example', undefined],
  ['', 'mediawiki', undefined],
])('with no dbname, the base %j gives the source and URL', async (base, source, url) => {
  const { revisions } = await readXml(dump([page(1)], `<siteinfo><base>${base}</base></siteinfo>`));
  expect(revisions.map((revision) => [revision.source, revision.url])).toEqual([[source, url]]);
});

test('a given source wins, and a dump that names none says so', async () => {
  expect((await readXml(TWO, { source: 'mine' })).revisions[0]?.source).toBe('mine');
  expect((await readXml(page(1) + page(2))).logged).toEqual([expect.stringContaining('--source')]);
});

test('reads wikitext articles and redirects, and counts the other pages', async () => {
  const { revisions, logged } = await readXml(
    dump(
      [
        page(1, revision(1) + revision(2), '<title>Talk:A</title><ns>1</ns>'),
        page(2, undefined, '<title>Brukar:A</title>'),
        page(3, undefined, '<title>Tide: A Life</title>'),
        page(4, revision(4, '<model>json</model><text>{}</text>')),
        page(5, `<redirect title="B"/>${revision(5, '<text>#REDIRECT [[B]]</text>')}`),
      ],
      SITE.replace(
        '<base>',
        '<namespaces><namespace key="0"/><namespace key="2">Brukar</namespace></namespaces><base>',
      ),
    ),
  );
  expect(revisions.map(({ pageId }) => pageId)).toEqual(['3', '5']);
  expect(logged).toEqual([
    expect.stringMatching(/^Skipped 2 pages .*namespace$/),
    expect.stringMatching(/^Skipped 1 page .*not wikitext$/),
  ]);
});

test('takes the main slot, and a self-closing text as an empty page', async () => {
  const slot = '<content><role>info</role><model>json</model><text>{}</text></content>';
  const pages = [
    page(1, revision(1, '<text bytes="0" />')),
    page(2, revision(2, `<model>wikitext</model><text>Orla is a port.</text>${slot}`)),
    page(3, revision(3, '<text>a<![CDATA[<b>]]><!-- c -->d</text>')),
  ];
  expect(await textsOf(dump(pages))).toEqual(['', 'Orla is a port.', 'a<b>d']);
});

describe('a history', () => {
  const hidden = (id: number) => revision(id, '<text bytes="9" deleted="deleted">secret</text>');
  const history = dump([
    page(1, revision(1) + hidden(2) + hidden(3) + revision(4) + revision(5)),
    page(2, revision(6) + hidden(7)),
    page(3, revision(9) + revision(8)),
  ]);
  const versions = async (settings = {}) => {
    const { items, revisions } = await readXml(history, settings);
    expect(JSON.stringify(items)).not.toContain('secret');
    return revisions.map(({ kind, revisionId }) => `${kind} ${revisionId}`).join(', ');
  };

  test('suppresses a hidden revision only after the visible one that follows it', async () => {
    expect(await versions()).toBe('edit 1, edit 4, suppress 3, edit 5, edit 6, suppress 7, edit 9, edit 8');
  });

  test('gives only the newest revisions if asked', async () => {
    expect(await versions({ latestOnly: true })).toBe('edit 5, suppress 7, edit 9');
  });
});

test.each(['<text id="5" />', '<text bytes="12" location="tt:5" />'])(
  'refuses a stub dump with %s',
  async (text) => {
    const { items, error } = await readXml(dump([page(1, revision(1, text))]));
    expect([items, error]).toEqual([[], expect.stringMatching(/line 3: a stub dump has no text/)]);
  },
);

test('sets aside a revision whose text is lost or too long, or that has no time, and goes on', async () => {
  const { items } = await readXml(
    dump([
      page(1, revision(1, `<text>${'x'.repeat(MAX_TEXT_BYTES)}</text>`)),
      page(2, revision(2, '<text id="5" bytes="12" />')),
      page(3, revision(3, `<text>${'x'.repeat(3 * MAX_TEXT_BYTES)}</text>`)),
      page(4, '<revision><text>a</text></revision>'),
      page(5),
    ]),
  );
  expect(
    items.map((item) => [item.line, 'reason' in item ? item.reason : item.revision.text.length]),
  ).toEqual([
    [3, MAX_TEXT_BYTES],
    [4, expect.stringContaining('leaves out the text')],
    [5, expect.stringContaining('2 MiB')],
    [6, expect.stringContaining('timestamp is missing')],
    [7, 'Text 5.'.length],
  ]);
  expect(JSON.stringify(items[2]).length).toBeLessThan(1.1 * MAX_TEXT_BYTES);
});

test.each([
  ['a byte order mark and CRLF', `\uFEFF${TWO.replaceAll('\n', '\r\n')}`],
  ['space before the declaration', `\n  <?xml version="1.0" encoding="UTF-8"?>\n<!-- mine -->${TWO}`],
  ['one line', TWO.replaceAll('\n', '')],
  ['a prefix', TWO.replace(/<(\/?)/g, '<$1mw:')],
  ['two dumps in a row', [1, 2].map((id) => `\uFEFF<?xml version="1.0"?>\n${dump([page(id)])}`).join('')],
  ['the end of a multistream dump', `${page(1)}\n${page(2)}\n</mediawiki>\n`],
  ['gzip under a plain name', gzipSync(TWO)],
])('reads %s', async (_, xml) => {
  expect(await textsOf(xml)).toEqual(['Text 1.', 'Text 2.']);
});

test('reads every stream of a bzip2 dump, whatever its name', async () => {
  const { revisions } = await read(scratchFile('wiki-multistream1.xml-p1p2.BZ2', MULTISTREAM));
  expect(revisions.map(({ text }) => text)).toEqual(['T1', 'T2']);
});

test.each([
  ['a cut', TWO.slice(0, TWO.indexOf('Text 2')), 'line 4: the XML is cut short'],
  ['a cut before another dump', TWO.slice(0, TWO.indexOf('Text 2')) + TWO, 'line 4: the XML is cut short'],
  ['a bare tag', TWO.replace('Text 2', '<ref>a</ref>'), 'line 4: malformed XML'],
  ['a wrong closing tag', TWO.replace('2.</text>', '2.</txt>'), 'line 4: malformed XML'],
  ['an unknown entity', TWO.replace('Text 2', '&nbsp;'), 'line 4: malformed XML (undefined entity)'],
  ['Latin-1', Buffer.from(TWO.replace('Text 2', 'Café'), 'latin1'), 'line 4: it is not UTF-8'],
  ['deep nesting', dump([page(1), '<a>'.repeat(99)]), 'line 4: elements nest'],
  ['a DTD', `${dump([page(1)])}<!DOCTYPE a [<!ENTITY b "c">]>${TWO}`, 'line 5: a DOCTYPE is not read'],
  ['other XML', `${page(1)}\n<api/>`, 'line 2: <api> starts no dump'],
])('stops at %s with its line, and keeps what came before', async (_, xml, message) => {
  const { revisions, error } = await readXml(xml);
  expect(revisions.map(({ text }) => text)).toEqual(['Text 1.']);
  expect(error).toMatch(/^UnreadableError: .*dump\.xml line/);
  expect(error).toContain(message);
});

test('any text comes back whole, wherever the chunks are cut', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a <>&"\n]é€𝄞', ']]>', '</text>') });
  const escape = (text: string) => text.replace(/[<>&]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  const property = fc.asyncProperty(fc.array(text), fc.integer({ min: 1, max: 200 }), async (texts, size) => {
    const xml = Buffer.from(
      dump(texts.map((text, id) => page(id, revision(id, `<text>${escape(text)}</text>`)))),
    );
    const chunks = Array.from({ length: Math.ceil(xml.length / size) }, (_, i) =>
      xml.subarray(i * size, (i + 1) * size),
    );
    const found = [];
    for await (const item of readXmlDump('x', Readable.from(chunks), {}, SILENT))
      found.push('revision' in item && item.revision.text);
    expect(found).toEqual(texts);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});
