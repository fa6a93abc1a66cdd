import fc from 'fast-check';
import { expect, test } from 'vitest';
import { citationsOf } from '../../src/graph/browse/citations.js';
import { readProse } from '../../src/parse/prose.js';
import { parseRevision } from '../../src/parse/revision.js';

const proseOf = (text: string) =>
  readProse(parseRevision(JSON.stringify({ source: 't', pageId: 1, timestamp: '2024-01-01', text })));
const cited = (text: string) => {
  const prose = proseOf(text);
  return prose.sentences.map((sentence) => citationsOf(prose, [sentence.text]));
};

test('a sentence has the references within it and after it, or else those of the next in its paragraph', () => {
  const [web, book] = [
    { text: 'A Life, Dale Post, 2001', url: 'https://post.example/a?b=1&c=2' },
    { text: 'Derr, Lives, p. 4.' },
  ];
  expect(
    cited(
      'She was born<ref>{{Cite web |url=https://post.example/a?b=1&amp;c=2 |title=A [[Life (book)|Life]] |work=Dale Post |year=2001}}</ref> in [[Fen]] ({{IPA|x}}). ' +
        "She left in 1950.<ref name=lives/> It was cold. She came back.<ref name=\"lives\">Derr, ''Lives'', p. 4.</ref> It was late.\n\nIt ended.<ref>[https://end.example The end]</ref>",
    ),
  ).toEqual([
    [web],
    [book],
    [{ ...book, later: true }],
    [book],
    [],
    [{ text: 'The end', url: 'https://end.example' }],
  ]);
});

test('a reference may be given in an infobox, or in the list at the foot', () => {
  const text =
    '{{Infobox|born=<ref name=a>One</ref>}}\nShe sang.<ref name=a/><ref name=b/><ref name=c/>\n==References==\n<references><ref name=b>Two</ref></references>';
  expect(cited(text)).toEqual([[{ text: 'One' }, { text: 'Two' }]]);
});

test('a short footnote counts, and so does a reference on a line of its own', () => {
  expect(cited('She sang.{{sfn|Holm|1999|p=4}} She left.\n<ref>Lives</ref>\nIt was late.')).toEqual([
    [{ text: 'Holm 1999, p. 4' }],
    [{ text: 'Lives' }],
    [],
  ]);
});

test('what a reference says never changes the prose', () => {
  const parts = fc.array(
    fc.constantFrom(
      'She was born ',
      'in [[Fen]]',
      '. ',
      ' (',
      ')',
      ', ',
      '1950',
      "'''",
      '{{convert|5|m',
      '}}',
      '\n',
      '\n\n',
      '<ref>REF</ref>',
    ),
    { maxLength: 20, size: 'max' },
  );
  const texts = (text: string) => proseOf(text).sentences.map(({ text, links }) => ({ text, links }));
  fc.assert(
    fc.property(parts, (own) => {
      expect(texts(own.join(''))).toEqual(
        texts(own.join('').replaceAll('<ref>REF</ref>', '<includeonly></includeonly>')),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});
