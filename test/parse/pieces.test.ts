import { describe, expect, test } from 'vitest';
import { Revision } from '../../schemas/revision.js';
import { readProse } from '../../src/parse/prose.js';
import { MAX_CITATIONS } from '../../src/parse/wikitext/marks.js';

const page = { source: 'test', pageId: 1, revisionId: 1, timestamp: '2024-01-01T00:00:00.000Z' };
const read = (...paragraphs: string[]) =>
  readProse(Revision.parse({ ...page, text: paragraphs.join('\n\n') }));
const texts = (...paragraphs: string[]) => read(...paragraphs).sentences.map(({ text }) => text);

describe('a page that is read in pieces', () => {
  test('shares the sentences of unchanged paragraphs with the revision before', () => {
    const kept = 'She wrote [[Tide]].<ref>Lenk</ref>';
    const [, before] = read('Holm is a poet.', kept).sentences;
    expect(read('Holm was a poet.', kept).sentences[1]).toBe(before);

    const [, , moved] = read('Holm was a poet.<ref>Voss</ref>', '== Work ==', 'She left.', kept).sentences;
    expect(moved).toEqual({ ...before, section: 'Work', paragraph: 2, citations: [1] });
    expect(moved?.links).toBe(before?.links);
    expect(before).toMatchObject({ section: '', paragraph: 1, citations: [0] });
  });

  test.each([
    ['<!--', '-->'],
    ['<ref>', '</ref>'],
    ['<ref name="a" ', '/>'],
    ['{{Infobox|a=', '}}'],
    ['[[File:A.jpg|', ']]'],
    ['{|', '|}'],
    ['== Notes ==', '== Life =='],
  ])('hides a paragraph that it has seen once that lies between %s and %s', (opening, closing) => {
    const [first, hidden, last] = ['Holm is a poet.', 'She left.', 'She won.'];
    expect(texts(first, hidden, last)).toEqual([first, hidden, last]);
    expect(texts(first, opening, hidden, closing, last)).toEqual([first, last]);
  });

  test('follows a change to a named citation in another paragraph', () => {
    const user = 'Holm is a poet.<ref name=a/>';
    expect(read(user, 'She left.<ref name=a>Lenk</ref>').citations).toEqual([{ text: 'Lenk' }]);
    expect(read(user, 'She left.<ref name=a>Voss</ref>').citations).toEqual([{ text: 'Voss' }]);
    expect(read(user, 'She left.').citations).toBeUndefined();
  });

  test('limits the citations of the whole page', () => {
    const { sentences, citations } = read(
      ...Array<string>(MAX_CITATIONS + 1).fill('She left.<ref>Lenk</ref>'),
    );
    expect([sentences.length, citations?.length]).toEqual([MAX_CITATIONS + 1, MAX_CITATIONS]);
  });
});
