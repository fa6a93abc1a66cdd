import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openEncoder } from '../../connectors/onnx/encoder.js';
import { Tokenizer } from '../../src/encode/tokenizer.js';
import { findFacts } from '../../src/decode/find-facts.js';
import { groupsOf } from '../../src/graph/page-steps.js';
import { encoder, read, starter, starterFiles } from '../support/encoder.js';
import { item, knowledgeBase } from '../support/pages.js';

async function factsOf(text: string, more = {}, items = []) {
  const { document } = await read({ format: 'text', text, ...more }, items);
  return findFacts(document, starter.spec, knowledgeBase(items));
}
const triples = (facts) =>
  facts.map(
    ({ subject, property, value }) =>
      `${subject.label} ${property} ${value.label ?? value.time?.slice(1, 5)}`,
  );
const FILLER = 'The weather was poor that winter, and the roads were closed for weeks on end. '.repeat(16);

test('the encoder is given words cut as they were in training', () => {
  const { text, words } = JSON.parse(readFileSync('test/fixtures/word-pieces.json', 'utf8'));
  expect(
    new Tokenizer(encoder.vocabulary).words(text).map(({ shape, pieces }) => [shape, ...pieces]),
  ).toEqual(words);
});

test("an article's later sections are read as being of its subject, with its links' items", async () => {
  const text =
    "'''Runa Holm''' is a poet.\n\n== Education ==\nShe studied at the [[University of Istrel]] until 1903.";
  const items = [item('Q1', 'Runa Holm'), item('Q2', 'University of Istrel')];
  expect(await factsOf(text, { format: 'wikitext', title: 'Runa Holm' }, items)).toContainEqual(
    expect.objectContaining({
      subject: { id: 'Q1', label: 'Runa Holm' },
      property: 'P69',
      value: expect.objectContaining({ id: 'Q2' }),
      qualifiers: [expect.objectContaining({ property: 'P582' })],
    }),
  );
});

test('a pronoun is followed into the next window of a text with no title', async () => {
  const text = `Runa Holm was a poet. ${FILLER}\n\nShe died in Bergen. ${FILLER}`;
  expect(triples(await factsOf(text))).toContain('Runa Holm P20 Bergen');
});

test('the last of many biographies is read as the first is', async () => {
  const names = ['Anna', 'Boris', 'Clara', 'David', 'Elena', 'Felix'].flatMap((given) =>
    ['Holm', 'Ness', 'Varga', 'Okafor'].map((surname) => `${given} ${surname}`),
  );
  const lives = names.map((name, n) => `== Life ${n} ==\n\n${name} was born on 4 May ${1901 + n}.`);
  expect(triples(await factsOf(lives.join('\n\n')))).toEqual(
    expect.arrayContaining(names.map((name, n) => `${name} P569 ${1901 + n}`)),
  );
});

test.for([
  { text: '' },
  { text: '*** ### ***', title: '???' },
  { text: 'it rained.' },
  { text: 'Oslo.' },
  { text: 'And so on.', title: ' ', format: 'wikitext' },
  { text: '[[Oslo|†]] ‡', title: '(x)', format: 'wikitext' },
  { text: '[[Oslo|́]]', title: '́', format: 'wikitext' },
  { text: 'x'.repeat(5000), title: 'A '.repeat(500) },
])('a page with nothing to say gives no fact and no label: %#', async (fields) => {
  const { document } = await read({ format: 'text', ...fields });
  expect(await findFacts(document, starter.spec, knowledgeBase([]))).toEqual([]);
  expect((await groupsOf(document, knowledgeBase([])))?.labels ?? []).toEqual([]);
});

test('an encoder that lacks a file is refused by its name', async () => {
  const files = Object.entries(starterFiles.encoder).filter(([name]) => name !== 'encoder.json');
  await expect(openEncoder(Object.fromEntries(files))).rejects.toThrow('lacks encoder.json');
});
