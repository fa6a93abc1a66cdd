import fc from 'fast-check';
import { expect, test } from 'vitest';
import { valueKey } from '../../src/facts/identity.js';
import { analyse, item, ref, statement } from '../support/pages.js';

const ITEMS = [
  item('Q1', 'Mira Okel', { aliases: ['Mia Okel'] }),
  item('Q2', 'University of Brenna', { aliases: ['Brenna Tech'] }),
  item('Q3', 'Paul Derr (painter)', { statements: [statement('P31', ref('Q5'))] }),
  item('Q4', 'Saltby'),
  item('Q6', 'Sea shanty'),
  item('Q7', 'Norwick (Fenshire)'),
  item('Q8', 'Norwick (Dale)'),
  item('Q9', 'Grey Lanterns'),
];

/** Each sentence's mentions, as `words=id`. */
async function mentions(text: string, fields: object = { title: 'Mira Okel' }) {
  const { linked } = await analyse({ text, ...fields }, ITEMS);
  return linked.sentences.map((sentence) =>
    sentence.mentions.map(({ start, end, value }) => `${sentence.text.slice(start, end)}=${valueKey(value)}`),
  );
}

test('the subject is found by its bold name, alias, surname and pronouns', async () => {
  expect(
    await mentions(
      "'''Mira Anne Okel''' is a sculptor. She signed as Mia Okel. Okel sold her work, and it sold well.",
    ),
  ).toEqual([['Mira Anne Okel=Q1'], ['She=Q1', 'Mia Okel=Q1'], ['Okel=Q1', 'her=Q1']]);
});

test('a common term of two words is found by its title, and one word alone is not', async () => {
  expect(await mentions('A sea shanty was sung in saltby.')).toEqual([['sea shanty=Q6']]);
});

test('the last word of a name that opens with an acronym is no surname', async () => {
  const [, second] = await mentions('It was played on [[NRK Radio Saltby]]. A choir came from Saltby.');
  expect(second).toEqual(['Saltby=Q4']);
});

test('a relative who shares the surname, and a pronoun of the other gender, are not the subject', async () => {
  const [, second] = await mentions(
    'She is a sculptor, and her work is rare. The miller Hugo Okel left, and he never came back.',
  );
  expect(second).toEqual(['Hugo Okel=local:test:1:Hugo Okel']);
});

test('a subject that is no person is found by the noun that defines it', async () => {
  const text =
    "'''Grey Lanterns''' were a folk choir. They toured. The choir split, but critics missed the choir.";
  expect((await mentions(text, { title: 'Grey Lanterns' })).slice(1)).toEqual([
    ['They=Q9'],
    ['The choir=Q9', 'the choir=Q9'],
  ]);
});

test('what is linked once is found again by its name, alias or surname', async () => {
  const text =
    'At the [[University of Brenna]], [[Paul Derr (painter)|Paul Derr]] taught the [[sea shanty]]. ' +
    'Derr left Brenna Tech, but not the sea shanty.';
  expect((await mentions(text))[1]).toEqual(['Derr=Q3', 'Brenna Tech=Q2', 'sea shanty=Q6']);
});

test('an unlinked name takes the item that it can only mean, and otherwise stays local', async () => {
  expect(await mentions('A road runs from Saltby to Norwick, past the Saltby Gazette.')).toEqual([
    ['Saltby=Q4', 'Norwick=local:test:1:Norwick', 'Saltby Gazette=local:test:1:Saltby Gazette'],
  ]);
});

test('a link with no item is local, and one through an alias finds the item', async () => {
  expect(await mentions('The [[Old Mill (Saltby)|mill]] stood by [[Brenna Tech]].')).toEqual([
    ['mill=local:test:1:Old Mill', 'Brenna Tech=Q2'],
  ]);
});

test('dates keep their precision, also inside a link, and quantities their unit', async () => {
  expect(
    await mentions('On 4 May 1931 and in [[1936 Saltby election|1936]] the mast was 120 m tall.'),
  ).toEqual([
    [
      '4 May 1931=time:+1931-05-04T00:00:00Z/11',
      '1936=time:+1936-00-00T00:00:00Z/9',
      '120 m=quantity:+120/Q11573',
    ],
  ]);
});

test('a named subject overrides the title, and a title with no item gives a local subject', async () => {
  const subjectOf = async (fields: object) =>
    (await analyse({ text: 'It is.', ...fields }, ITEMS)).linked.subject;
  expect(await subjectOf({ title: 'Saltby', subject: 'Q1' })).toMatchObject({ id: 'Q1', label: 'Mira Okel' });
  expect(await subjectOf({ title: 'mira_Okel' })).toMatchObject({ id: 'Q1' });
  expect(await subjectOf({ title: 'Ula Fenn (poet)' })).toMatchObject({ id: 'local:test:1:Ula Fenn' });
});

test('plain text uses the mentions given, and is about the first thing that it names', async () => {
  const fields = { format: 'text', mentions: [{ start: 31, end: 39, id: 'Q4' }] };
  expect(await mentions('Mira Okel carves. She lives in the port.', fields)).toEqual([
    ['Mira Okel=Q1'],
    ['She=Q1', 'the port=Q4'],
  ]);
});

test('plain text is about what its title names, or else its first topic, and loses its pronouns to a later one', async () => {
  const text =
    'In Saltby, Mira Okel carves. She is known. Ula Fenn rows. She was born in 1901. Okel said that she agreed.';
  const { linked, candidates } = await analyse({ format: 'text', text }, ITEMS);
  expect(linked.subject?.id).toBe('Q1');
  expect(
    (await mentions(text, { format: 'text' }))
      .slice(1)
      .map((found) => found.filter((mention) => mention.endsWith('=Q1'))),
  ).toEqual([['She=Q1'], [], [], ['Okel=Q1', 'she=Q1']]);
  expect(candidates.candidates.map(({ referent }) => candidates.referents[referent]?.name)).toEqual([
    'Saltby',
  ]);
  expect((await analyse({ format: 'text', title: 'Ula Fenn', text }, ITEMS)).linked.subject?.label).toBe(
    'Ula Fenn',
  );
});

test('an item that the knowledge base lacks has the same label on every page', async () => {
  const { linked } = await analyse({ title: 'Ann Lee', subject: 'Q77', text: 'Ann Lee rows.' }, ITEMS);
  expect(linked.sentences[0]?.mentions).toEqual([
    { start: 0, end: 7, value: { type: 'entity', id: 'Q77', label: 'Q77' } },
  ]);
});

test('mentions are in order, never overlap and lie in their sentence', async () => {
  const piece = fc.constantFrom(
    'Mira',
    'Okel',
    'she',
    'of',
    'Saltby',
    '[[Saltby]]',
    '[[Sea shanty|songs of 1901]]',
    '1931',
    'May',
    '4',
    ',',
    '.',
    'The',
    "'''",
    'km',
    '&',
    'B.A.',
    'é',
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 30 }), async (pieces) => {
      const { linked } = await analyse({ title: 'Mira Okel', text: pieces.join(' ') }, ITEMS);
      for (const { text, mentions } of linked.sentences) {
        const edges = [0, ...mentions.flatMap(({ start, end }) => [start, end]), text.length];
        expect(edges).toEqual(edges.toSorted((a, b) => a - b));
        expect(mentions.every(({ start, end }) => start < end)).toBe(true);
      }
    }),
    { seed: 7, numRuns: 300 },
  );
});
