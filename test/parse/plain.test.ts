import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Revision } from '../../schemas/revision.js';
import { traced } from '../../src/core/marks.js';
import { readProse } from '../../src/parse/prose.js';

const page = {
  source: 'test',
  pageId: 1,
  revisionId: 1,
  timestamp: '2024-01-01T00:00:00.000Z',
  format: 'text',
};
const sentences = (text: string, mentions?) =>
  readProse(Revision.parse({ ...page, text, mentions })).sentences;

test.each([
  ['She joined the Obser-\nvatory in Lunsby.', 'She joined the Observatory in Lunsby.'],
  ['She joined the Obser- \r\n  vatory.', 'She joined the Observatory.'],
  ['She joined the Obser\u00AD\nvatory.', 'She joined the Observatory.'],
  ['THE OBSER-\nVATORY OPENED.', 'THE OBSERVATORY OPENED.'],
  ['She moved to Saint-\nDenis.', 'She moved to Saint-Denis.'],
  ['She moved to Toron-\nto in May.', 'She moved to Toronto in May.'],
  ['She moved to Lun-\u200B\nsby.', 'She moved to Lunsby.'],
  ['She moved to\u0085Lun\u2063s\u034Fby.', 'She moved to Lunsby.'],
  ['It has 12\u2009500 staff.', 'It has 12\u202F500 staff.'],
  ['SHE MOVED TO ST. IVES.', 'SHE MOVED TO ST. IVES.'],
  ['She served in 1990-\n1995.', 'She served in 1990-1995.'],
  ['She taught pre-\nand post-war history.', 'She taught pre- and post-war history.'],
  ['Runa\u00A0Ho\u200Blm\u200E was born in Lun\u00ADs\uFEFFby\u2060.', 'Runa Holm was born in Lunsby.'],
  ['Runa Ho\u200Dlm wrote می\u200Cروم.', 'Runa Holm wrote می\u200Cروم.'],
])('%j reads as one sentence, as a person would read it', (text, read) => {
  expect(sentences(text).map((sentence) => sentence.text)).toEqual([read]);
});

test('a given mention stays on its words when they are mended', () => {
  const text = 'At Luns\u200Bby she met Runa Hol-\nmgren twice.';
  const [{ text: read, links }] = sentences(text, [
    { start: text.indexOf('Runa'), end: text.indexOf(' twice'), id: 'Q1' },
  ]);
  expect(links.map(({ start, end }) => read.slice(start, end))).toEqual(['Runa Holmgren']);
});

test('every letter is traced to its own place in the text as it was given', () => {
  const piece = fc.constantFrom(
    'Runa',
    'met',
    'Ost.',
    '𝒜',
    ' ',
    '  ',
    '\n',
    '\r\n\r\n',
    '-\n',
    '\u200B',
    '\uFEFF',
    '[1]',
    '* ',
    '\n== Life ==\n',
  );
  const isTraced = (pieces: string[]) => {
    const text = pieces.join('');
    let last = -1;
    for (const sentence of sentences(text))
      for (const { 0: letter, index } of sentence.text.matchAll(/\S/gu)) {
        const { start, end } = traced(
          { sentence: 0, role: 'value', start: index, end: index + letter.length },
          sentence,
        ).given!;
        expect([text.slice(start, end), start > last]).toEqual([letter, true]);
        last = start;
      }
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), isTraced), { seed: 1 });
});
