import { expect, test, vi } from 'vitest';
import { findFacts } from '../../src/decode/find-facts.js';
import { Random } from '../../src/core/random.js';
import { pageReader } from '../../src/extract/page-reader.js';
import { en } from '../../src/lang/en/index.js';
import { linesOf, SAMPLE } from '../support/cli.js';
import { encoder, read, readerOf } from '../support/encoder.js';
import { sampleItems } from '../support/labelled.js';
import { knowledgeBase, parsed } from '../support/pages.js';
import { taughtStarter } from '../support/training.js';

const model = taughtStarter('P19', 'P69', 'P108');
const [first, second] = linesOf(SAMPLE.revisions).map((line) => JSON.parse(line));
const spare = second.text.split('\n\n');

function spiedReader() {
  const [encode, transform] = [vi.fn(encoder.encode), vi.fn()];
  const layers = async (weights) => transform.mockImplementation(await encoder.layers(weights));
  return { encode, transform, reader: readerOf(model, { ...encoder, encode, layers }) };
}

async function readingOf(text: string, reader = readerOf(model)) {
  const { document } = await read({ ...first, text }, sampleItems, reader);
  return {
    mentions: document.mentions,
    facts: await findFacts(document, model.spec, knowledgeBase(sampleItems)),
  };
}

function history(random: Random): string[] {
  const unlinked = (text: string) => text.replace(/\[\[|\]\]/g, '');
  const changes = [
    (text) => `${text}\n\n${random.pick(spare)}`,
    (text) => `${unlinked(random.pick(spare))}\n\n${text}`,
    (text) => text.replace(/\d{4}/, '1850'),
    (text) => `== Education ==\n${text}`,
    (text) => text.replace(/\[\[(.*?)\]\]/, '[[Yarrowby|$1]]'),
    () => '',
  ];
  const versions = [first.text.split('\n\n')];
  changes.forEach((change, n) => {
    const before = versions.at(-1)!;
    const place = 1 + (n % (before.length - 2));
    versions.push(before.with(place, change(before[place])));
  });
  // These reach the unchanged last section only through the page's names and its order.
  versions.push(
    [...versions.at(-1), 'He saw [[Oskerry Conservatory|Tollan Hall]].'],
    versions.at(-1).toReversed(),
  );
  const stable = '\n\n== Youth ==\nHe studied at Tollan Hall until 1890, and lived in Harrowmere.';
  return [...versions, versions[0]].map((paragraphs) => paragraphs.join('\n\n') + stable);
}

test('successive edits give the same mentions and facts as starting afresh', async () => {
  const [following, outcomes] = [readerOf(model), new Set<string>()];
  for (const text of history(new Random(8))) {
    const edited = await readingOf(text, following);
    expect(edited.facts).not.toEqual([]);
    expect(edited).toEqual(await readingOf(text));
    outcomes.add(JSON.stringify(edited));
  }
  expect(outcomes.size).toBeGreaterThan(5);
});

test('an edit costs only the window that it touched, and the groups that reach it', async () => {
  const article = (town: string) =>
    'He studied at [[Tollan Hall]].\n\n== Work ==\nHe saw [[Saltby]]. He saw [[Fen]]. He saw [[Dale]].\n\n' +
    `== Death ==\nHe died in [[${town}]].`;
  const { encode, transform, reader } = spiedReader();
  await readingOf(article('Bergen'), reader);
  const transformed = transform.mock.calls.length;
  expect([encode.mock.calls.length, transformed > 0]).toEqual([3, true]);
  await readingOf(`${article('Bergen')}<!-- checked -->`, reader);
  expect(encode).toHaveBeenCalledTimes(3);
  await readingOf(article('Paris'), reader);
  expect(encode).toHaveBeenCalledTimes(4);
  await readingOf(`${article('Paris')}\n\n== Legacy ==\nThere is none.`, reader);
  const later = transform.mock.calls.length;
  await readingOf(`${article('Paris')}\n\n== Legacy ==\nThere is little.`, reader);
  expect([encode.mock.calls.length, transform.mock.calls.length]).toEqual([6, later]);
});

test('a revert costs no window, even after the page was blanked', async () => {
  const { encode, reader } = spiedReader();
  const before = await readingOf(first.text, reader);
  await readingOf('Blanked.', reader);
  encode.mockClear();
  expect(await readingOf(first.text, reader)).toEqual(before);
  expect(encode).not.toHaveBeenCalled();
});

test("only a page's newest revision is cached, and after a restart an edit costs only its window", async () => {
  const cache = new Map();
  const [set, encode] = [vi.spyOn(cache, 'set'), vi.fn(encoder.encode)];
  const start = () => pageReader(model, { ...encoder, encode }, en, cache);
  const pageOf = (town: string) =>
    parsed({ ...first, text: `He painted.\n\n== Death ==\nHe died in ${town}.` });
  const reading = start();
  await reading(pageOf('Bergen'), { isSuperseded: true });
  expect(set).not.toHaveBeenCalled();
  await reading(pageOf('Bergen'));
  await reading(pageOf('Bergen'));
  expect([set.mock.calls.length, encode.mock.calls.length]).toEqual([1, 2]);
  await start()(pageOf('Paris'));
  expect([set.mock.calls.length, encode.mock.calls.length]).toEqual([2, 3]);
});

test('a revert takes out of the cache what another process put there', async () => {
  const cache = new Map();
  const [one, other] = [pageReader(model, encoder, en, cache), pageReader(model, encoder, en, cache)];
  const page = parsed({ ...first, text: 'He painted.' });
  await one(page);
  const before = [...cache.values()];
  await other(parsed({ ...first, text: 'His password is Bergen.' }));
  await one(page);
  expect([...cache.values()]).toEqual(before);
});

test('a reading that failed is not remembered', async () => {
  const { encode, reader } = spiedReader();
  encode.mockRejectedValueOnce(new Error('ended'));
  await expect(readingOf(first.text, reader)).rejects.toThrow('ended');
  expect((await readingOf(first.text, reader)).facts).not.toEqual([]);
});
