import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { openEncoder } from '../../connectors/onnx/encoder.js';
import type { Encoder } from '../../src/core/encoder.js';
import { Tokenizer } from '../../src/encode/tokenizer.js';
import { extract } from '../../src/index.js';
import { parsePage } from '../../src/pipeline/page-steps.js';
import { pageReader } from '../../src/pipeline/read-page.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/ports/knowledge-base.js';
import { parseRevision } from '../../src/text/revision.js';
import { encoderFolder } from '../support/encoder.js';
import { item, knowledgeBase } from '../support/pages.js';

const revision = (text: string, more = {}) => ({
  source: 'test',
  pageId: 1,
  timestamp: '2024-01-01',
  format: 'text' as const,
  text,
  ...more,
});
const parsed = (text: string, more = {}) => parsePage(parseRevision(JSON.stringify(revision(text, more))));
const triples = (facts) =>
  facts.map(
    ({ subject, property, value }) => `${subject.label} ${property} ${value.label ?? value.time.slice(1, 5)}`,
  );
const FILLER = 'The weather was poor that winter, and the roads were closed for weeks on end. '.repeat(16);

describe.skipIf(!encoderFolder)('the tuned encoder', () => {
  let encoder: Encoder;
  beforeAll(async () => void (encoder = await openEncoder(encoderFolder)));
  const read = (text: string, more = {}, kb = EMPTY_KNOWLEDGE_BASE) =>
    pageReader(encoder, kb)(parsed(text, more));

  test('is given words cut as they were in training', () => {
    const { text, words } = JSON.parse(readFileSync('test/fixtures/word-pieces.json', 'utf8'));
    expect(
      new Tokenizer(encoder.vocabulary).words(text).map(({ shape, pieces }) => [shape, ...pieces]),
    ).toEqual(words);
  });

  test('gives `extract` facts with their qualifiers, and only those of the wanted properties', async () => {
    const text = 'Halm Robotics is based in Oslo. In 2019 it acquired Lunsby Motors for $40 million.';
    const facts = await extract([revision(text)], { model: encoderFolder, property: ['P127'] });
    expect(facts).toMatchObject([
      {
        subject: { label: 'Lunsby Motors' },
        value: { label: 'Halm Robotics' },
        qualifiers: [
          { property: 'P2130', value: { amount: '+40000000', unit: 'Q4917' } },
          { property: 'P580', value: { time: '+2019-00-00T00:00:00Z' } },
        ],
      },
    ]);
  });

  test("reads an article's later sections as being of its subject, with its links' items", async () => {
    const text =
      "'''Runa Holm''' is a poet.\n\n== Education ==\nShe studied at [[University of Istrel|Istrel]].";
    const kb = knowledgeBase([item('Q1', 'Runa Holm'), item('Q2', 'University of Istrel')]);
    expect(await read(text, { format: 'wikitext', title: 'Runa Holm' }, kb)).toContainEqual(
      expect.objectContaining({
        subject: { id: 'Q1', label: 'Runa Holm' },
        property: 'P69',
        value: expect.objectContaining({ id: 'Q2' }),
      }),
    );
  });

  test('follows a pronoun into the next window of a text with no title', async () => {
    expect(triples(await read(`Runa Holm was a poet. ${FILLER}\n\nShe died in Bergen. ${FILLER}`))).toContain(
      'Runa Holm P20 Bergen',
    );
  });

  test('cuts nothing off', async () => {
    const names = ['Anna', 'Boris', 'Clara', 'David', 'Elena', 'Felix'].flatMap((given) =>
      ['Holm', 'Ness', 'Varga', 'Okafor', 'Tanaka', 'Rossi', 'Novak', 'Meyer'].map(
        (surname) => `${given} ${surname}`,
      ),
    );
    const lives = names.map((name, n) => `${name} was born in ${1901 + n}.`);
    expect(triples(await read(lives.join('\n\n')))).toEqual(
      expect.arrayContaining(names.map((name, n) => `${name} P569 ${1901 + n}`)),
    );
  });

  test('encodes only the window that an edit touched, and gives what a fresh reading gives', async () => {
    const article = (town: string) => `Runa Holm was born in Oslo.\n\n== Death ==\n\nHolm died in ${town}.`;
    const encode = vi.fn(encoder.encode);
    const reader = pageReader({ ...encoder, encode }, EMPTY_KNOWLEDGE_BASE);
    await reader(parsed(article('Bergen')));
    const edited = await reader(parsed(article('Paris')));
    expect(encode).toHaveBeenCalledTimes(3);
    expect(edited).toEqual(await read(article('Paris')));
    expect(triples(edited)).toContain('Runa Holm P20 Paris');
  });
});

test('a folder that holds no encoder is refused by name', async () => {
  await expect(openEncoder('test/fixtures')).rejects.toThrow(/test\/fixtures is not a whole encoder folder/);
});
