import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { TITLE } from '../../src/core/document.js';
import { range } from '../../src/core/lists.js';
import { item } from '../support/pages.js';
import { mentionsOf, readToy, triplesOf } from '../support/toy-pages.js';

const plain = async (text: string, more = {}, items = []) =>
  (await readToy({ format: 'text', text, ...more }, items)).document;
/** Two paragraphs with this in them share no window. */
const FILLER = 'and the and the, '.repeat(40);

describe('given mentions', () => {
  test('outrank the names, the coreference and the dates that would be found', async () => {
    const text = 'Ada Holm met Ada Holm and the 1984.';
    const mentions = [
      { start: 0, end: 8, id: 'Q1' },
      { start: 13, end: 21, id: 'Q2' },
      { start: 30, end: 34, id: 'Q3' },
    ];
    expect(mentionsOf(await plain(text))).toEqual([
      'Ada Holm=Ada Holm',
      'Ada Holm=Ada Holm',
      '1984=time:+1984-00-00T00:00:00Z/9',
    ]);
    expect(mentionsOf(await plain(text, { mentions }))).toEqual(['Ada Holm=Q1', 'Ada Holm=Q2', '1984=Q3']);
  });

  test('that is a pronoun names nobody later', async () => {
    const mentions = [{ start: 0, end: 3, id: 'Q1' }];
    expect(mentionsOf(await plain('She lived. Ula Fenn lived. She died.', { mentions }))).toEqual([
      'She=Q1',
      'Ula Fenn=Ula Fenn',
      'She=Ula Fenn',
    ]);
  });
});

test('a wikilink from a year leaves it a date', async () => {
  const { document } = await readToy({ text: 'and the [[1936 Saltby election|1936]] and the.' });
  expect(mentionsOf(document)).toEqual(['1936=time:+1936-00-00T00:00:00Z/9']);
});

test('links to two things are scored as a pair, though the encoder takes them for one', async () => {
  const items = [item('Q1', 'Ness (poet)'), item('Q2', 'Ness (town)')];
  const { document } = await readToy(
    { text: '[[Ness (poet)|Ness]] was born in [[Ness (town)|Ness]].' },
    items,
  );
  expect(triplesOf(document)).toEqual(['Q1 P19 Q2']);
});

describe("a page's subject", () => {
  const items = [item('Q1', 'Mira Okel'), item('Q4', 'Saltby')];
  const text = 'She was born in Saltby.';

  test.each([
    ["is an article's title", { title: 'mira_Okel' }, 'Q1'],
    ['is local where the title has no item', { title: 'Ula Fenn (poet)' }, 'Ula Fenn (poet)'],
    ['is the stated one before the title', { title: 'Ula Fenn', subject: 'Q1' }, 'Q1'],
    ['may be stated for a text with no title', { format: 'text', subject: 'Q1' }, 'Q1'],
    ["is not named by a text's own title", { format: 'text', title: 'Saltby', subject: 'Q1' }, 'Q1'],
    ['may be one that the knowledge base lacks', { format: 'text', subject: 'Q77' }, 'Q77'],
    ["is what a text's title names", { format: 'text', title: 'Mira Okel' }, 'Q1'],
  ])('%s', async (_, fields, id) => {
    expect(triplesOf((await readToy({ text, ...fields }, items)).document)).toEqual([`${id} P19 Q4`]);
  });

  test.each([
    ['Mira Okel', "'''Ula Fenn''' was born in Saltby, the '''Okel'''.", 'Q1'],
    ['Mira Okel', "'''Ula Fenn''' was born in Saltby.", 'Ula Fenn'],
    ['Death of Ula Fenn', "'''Ula Fenn''' was born in Saltby.", 'Ula Fenn'],
    ['Mira Okel', "'''Okel''' lived. '''Ula Fenn''' was born in Saltby.", 'Ula Fenn'],
  ])('has the bold names of a first sentence that names it: %s, %s', async (title, text, id) => {
    expect(triplesOf((await readToy({ title, text }, items)).document)).toEqual([`${id} P19 Q4`]);
  });

  test('is not a headline', async () => {
    const { mentions } = await plain('Mira Okel was born in Saltby.', { title: 'Okel was born' });
    expect(mentions.map(({ sentence }) => sentence)).not.toContain(TITLE);
  });

  test('outlasts a title of one endless word', async () => {
    const { document } = await readToy({ text, title: 'Z'.repeat(39), subject: 'Q1' }, items);
    expect(triplesOf(document)).toEqual(['Q1 P19 Q4']);
  });
});

test('with no subject, a pronoun that opens a window means the topic of the one before', async () => {
  const text = `Runa Holm lived ${FILLER}.\n\nShe lived ${FILLER}.\n\nShe was born in Oslo ${FILLER}.`;
  const document = await plain(text);
  expect(triplesOf(document)).toEqual(['Runa Holm P19 Oslo']);
  expect(document.candidates[0].window).toBe(2);
});

test('nothing is cut off', async () => {
  const names = range(600).map((n) => `Ada X${n.toString(36)}y`);
  const document = await plain(names.map((name) => `${name} was born in Oslo.`).join(' '));
  expect(triplesOf(document)).toEqual(names.map((name) => `${name} P19 Oslo`));
});

test('a book has more windows than are read at once, and each opening pronoun still finds the one before', async () => {
  const names = range(230).map((n) => `Ada X${n.toString(36)}y`);
  const text = names.map((name) => `# One\n\n${name} lived.\n\n# Two\n\nShe was born in Oslo.`).join('\n\n');
  const document = await plain(text, { format: 'markdown' });
  expect(triplesOf(document)).toEqual(names.map((name) => `${name} P19 Oslo`));
});

test('any title and text can be read, and each mention lies in its sentence and in at most one cluster', async () => {
  const piece = fc.constantFrom(
    ...[
      'Mira',
      'Okel',
      'she',
      'in',
      '[[Saltby]]',
      '[[Sea shanty|songs of 1901]]',
      '[[Saltby|†]]',
      '1931',
      'May',
      '4',
    ],
    ...[',', '.', "'''", '&', 'B.A.', 'é', '́', '​', '𠮷', '()', '\n\n', '\n== ? ==\n'],
  );
  const words = (maxLength: number) => fc.array(piece, { maxLength }).map((all) => all.join(' '));
  await fc.assert(
    fc.asyncProperty(
      words(3),
      words(30),
      fc.constantFrom('text', 'wikitext'),
      async (title, text, format) => {
        const { mentions, clusters, prose } = (await readToy({ title, text, format })).document;
        for (const { sentence, start, end, text } of mentions.filter(({ sentence }) => sentence !== TITLE))
          expect([start < end, prose.sentences[sentence].text.slice(start, end)]).toEqual([true, text]);
        expect(new Set(clusters.flat()).size).toBe(clusters.flat().length);
      },
    ),
    { seed: 7, numRuns: 300 },
  );
});
