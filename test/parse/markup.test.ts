import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { contentOf } from '../../src/parse/parsers.js';
import { readProse } from '../../src/parse/prose.js';
import { revisionOf } from '../../src/parse/revision.js';

const revision = (format: string, text: string) =>
  revisionOf({ source: 'news', pageId: 1, timestamp: '2024-03-06', format, text });
const sentences = (format: string, text: string) =>
  readProse(revision(format, text)).sentences.map(({ text, section }) =>
    section ? `${section}: ${text}` : text,
  );

const LEAD = 'Halm AB was founded in 1987.';

test.each([
  ['text', '== Past =='],
  ['wikitext', '== Past =='],
  ['markdown', '## Past'],
  ['html', '<h2>Past</h2>'],
])("%s loses a terminal's codes", (format, heading) => {
  const link = '\x1B]8;;https://halm.example\x1B\\founded\x1B]8;;\x07';
  const text = `\x1B[1m${heading}\x1B[m\n\n\x1B[1;38;5;32mHalm AB\x1B(B\x1B[0m was ${link} in 1987.\x1B[K`;
  expect(sentences(format, text)).toEqual([`Past: ${LEAD}`]);
});

describe('Markdown', () => {
  test.each([
    '**Halm AB** was *founded*\nin `1987`.',
    '[Halm AB](https://halm.example "Halm") was [founded][1] in 1987.\n\n[1]: https://halm.example',
    'Halm&nbsp;AB was <b>founded</b> in 1987[^a].\n\n[^a]: Orla is a port.',
    '[[Halm (firm)|Halm AB]] was founded in ~~1978~~ 1987. ![Orla is a port.](orla.png) ![[orla.png]]',
    `${LEAD}\n\n\`\`\`\nOrla is a port.\n\`\`\`\n\n    Orla is a port.\n\n<!-- Orla is a port. -->`,
    `> Orla is a port.\n\n- ${LEAD}\n\n| Firm | Year |\n|-|-|\n| Orla | 1990 |\n\n{{< figure src="a" >}}`,
    `${LEAD}\n\n## References\n\nOrla is a port.`,
    `---\n${LEAD}\n\n---\n`,
    `---\n# Halm\n\n${LEAD}\n\n---\n`,
    `#\u00A0Halm\n1.\u00A0${LEAD}`,
  ])('%j is its prose alone', (text) => expect(sentences('markdown', text)).toEqual([LEAD]));

  test.each([
    '---\ntitle: "Halm: a history"\ndate: 2024-03-04\ntags: [a, b]\n---\n',
    '\uFEFF\r\n--- \r\nTitle: Halm: a history\r\nbroken: [\r\nDate: "2024-03-04" # ours\r\n...\r\n',
    '---\ntitle: >-\n  Halm:\n  a history\nauthor:\n  title: Dr\ndate: 2024-03-04\n---\n# Another\n',
    "+++\n# Ours\ntitle = 'Halm: a history'\ndate = 2024-03-04\n+++\n",
    '---\ndate: 2024-03-04\n---\n\nHalm: a *history*\n===\n',
  ])('%j gives a title and a date, and no prose', (top) => {
    const text = `${top}${LEAD}\n## Ships\nIt has two.`;
    expect(contentOf(revision('markdown', text))).toMatchObject({
      title: 'Halm: a history',
      date: '2024-03-04',
    });
    expect(sentences('markdown', text)).toEqual([LEAD, 'Ships: It has two.']);
  });

  test('a section of notes is prose', () =>
    expect(sentences('markdown', `# Monday's call\n## Notes\n${LEAD}`)).toEqual([`Notes: ${LEAD}`]));
});

describe('HTML', () => {
  const OTHER = '<p>Orla is a port.</p>';
  const page = (body: string) =>
    `<!DOCTYPE html><title>Orla News</title><script>a = "<p>No.</p>"</script><header>${OTHER}</header>` +
    `<nav>${OTHER}</nav><div class="cookie-banner">${OTHER}</div>${body}<footer>${OTHER}</footer>`;

  test.each([
    '<P>Halm&#32;AB was <A HREF=x>found</A>ed\n in 1987<SUP><a href="#n">1</a></SUP>.',
    page(`<p>${LEAD}<p hidden>No.<p style="display: none">No.<figure>${OTHER}</figure>`),
    page(
      `${OTHER}<main><h1>Halm</h1><p>${LEAD}</p><aside>${OTHER}</aside><div id=comments>${OTHER}</div></main>`,
    ),
    page(`<form><div class="sidebar-left"><article><h1>Halm</h1>${LEAD}</article>${OTHER}</div></form>`),
    page(`<table><tr><td>Home<td><font>${LEAD}</font></table>`),
  ])('%j is its main content alone', (text) => expect(sentences('html', text)).toEqual([LEAD]));

  test('a short page keeps all its sections, and a line break ends a paragraph where it must', () => {
    const body = `<div><h2>Firm</h2><p>${LEAD}</div><div><h2>Port</h2>It is 4 km<sup>2</sup><br><br>It is old</div>`;
    expect(sentences('html', page(body))).toEqual([`Firm: ${LEAD}`, 'Port: It is 4 km2', 'Port: It is old']);
  });

  test('a long page that marks nothing loses its list of other stories', () => {
    const story = '<p>Halm AB, which is based in Lunsby, runs ferries to the islands all year.</p>'.repeat(
      25,
    );
    const others = '<div><a href="/orla">Orla is a port.</a></div>'.repeat(5);
    const found = sentences('html', page(`<div>${others}</div><div><h2>Firm</h2>${story}</div>`));
    expect(found).toEqual(Array(25).fill(expect.stringContaining('Firm: Halm AB')));
  });

  test.each([
    '<meta property="article:published_time" content="2024-03-04"><meta property="og:title" content="Halm">',
    '<TITLE>Halm</TITLE><script type="application/ld+json">{"datePublished": "2024-03-04"}</script>',
    '<title>News</title><article><header><h1>Halm</h1><time datetime="2024-03-04"></time></header></article>',
  ])('%j gives a title and a date', (text) =>
    expect(contentOf(revision('html', text))).toMatchObject({ title: 'Halm', date: '2024-03-04' }),
  );

  test('is refused if it nests too deep', () =>
    expect(() => sentences('html', '<div>'.repeat(100_000))).toThrow('nest over 256 deep'));
});

test('no mixture of markup fails, or leaves a tag in the prose', () => {
  const pieces =
    '<html> <body> </body> <main> <article> </p> <p> <table> <td> <sup> <h1> </h1> <br> <nav> </div> ** # --- \n\n Halm. [ ]'.split(
      ' ',
    );
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((some) => some.join(' '));
  const property = fc.property(fc.constantFrom('html', 'markdown'), text, (format, text) =>
    sentences(format, text).every((sentence) => !/<\/?\w+>/.test(sentence)),
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
});
