import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOut } from '../../src/encode/input.js';
import { Tokenizer } from '../../src/encode/tokenizer.js';
import { windowsOf } from '../../src/encode/windows.js';
import { en } from '../../src/lang/en/index.js';

const VOCABULARY = ['[UNK]', '[CLS]', '[SEP]', '.', '|', 'holm', 'ho', '##lm', '##s', 'a', '##a', '1901'];
const tokenizer = new Tokenizer(VOCABULARY);
const sentence = (text: string, paragraph = 0, section = '', links = []) => ({
  text,
  paragraph,
  section,
  links,
  bold: [],
});
const named = (pieces: number[]) => pieces.map((id) => VOCABULARY[id]).join(' ');

test('a word is cut into its longest pieces, and keeps its place and its shape', () => {
  const words = tokenizer.words('Hólms HOLM holmx 1901.');
  expect(words.map(({ start, end, pieces, shape }) => [start, end, named(pieces), shape])).toEqual([
    [0, 5, 'holm ##s', 1],
    [6, 10, 'holm', 2],
    [11, 16, '[UNK]', 0],
    [17, 21, '1901', 3],
    [21, 22, '.', 3],
  ]);
});

test('a window is led by its title and section, and knows its links and dates', () => {
  const sentences = [
    sentence('A Holms.', 0, 'Ho', [{ start: 2, end: 6, title: 'Holm' }]),
    sentence('1901.', 1, 'Ho'),
  ];
  const [window] = windowsOf(sentences, tokenizer);
  const { input, links } = layOut(window, { title: 'Holm', isName: true }, sentences, {
    tokenizer,
    language: en,
  });
  expect(named(input.pieces)).toBe('[CLS] holm | ho [SEP] a holm ##s . [SEP] 1901 . [SEP]');
  expect(input).toMatchObject({
    title: { first: 1, last: 1 },
    links: [{ first: 6, last: 7 }],
    dates: [{ first: 10, last: 10 }],
  });
  expect(links.get(6)?.title).toBe('Holm');
});

const pages = fc
  .array(fc.tuple(fc.integer({ min: 1, max: 700 }), fc.integer({ min: 1, max: 45 }), fc.nat(4)), {
    maxLength: 12,
  })
  .map((rows) => {
    let [paragraph, section] = [0, 0];
    return rows.map(([words, letters, gap]) =>
      sentence(
        `${'a'.repeat(letters)} `.repeat(Math.ceil(words / letters)),
        gap > 1 ? ++paragraph : paragraph,
        'a '.repeat(gap > 3 ? 40 + ++section : 40 + section),
      ),
    );
  });

test('every word is in one window, in order, and each window fits the encoder under any heading', () => {
  fc.assert(
    fc.property(pages, (sentences) => {
      const windows = windowsOf(sentences, tokenizer);
      const places = sentences.flatMap(({ text }, n) =>
        tokenizer.words(text).map(({ start }) => `${n} ${start}`),
      );
      expect(
        windows.flatMap(({ paragraphs }) =>
          paragraphs.flat().map((word) => `${word.sentence} ${word.start}`),
        ),
      ).toEqual(places);
      for (const window of windows) {
        const { input } = layOut(window, { title: 'a '.repeat(99), isName: true }, sentences, {
          tokenizer,
          language: en,
        });
        expect(input.pieces.length).toBeLessThanOrEqual(512);
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});
