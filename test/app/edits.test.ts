import { expect, test, vi } from 'vitest';
import { findFacts } from '../../src/decode/find-facts.js';
import { forgetAll } from '../../src/core/memo.js';
import { Random } from '../../src/core/random.js';
import { linesOf, SAMPLE } from '../support/cli.js';
import { encoder, pageReader, read, readerOf } from '../support/encoder.js';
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

test('edits that are in hand together share their windows, and give what they would in turn', async () => {
  const [texts, inTurn, together] = [history(new Random(3)), spiedReader(), spiedReader()];
  const expected = [];
  for (const text of texts) expected.push(await readingOf(text, inTurn.reader));
  expect(await Promise.all(texts.map((text) => readingOf(text, together.reader)))).toEqual(expected);
  expect(together.encode).toHaveBeenCalledTimes(inTurn.encode.mock.calls.length);
  expect(together.transform).toHaveBeenCalledTimes(inTurn.transform.mock.calls.length);
});

test('a purge forgets the windows of a page, even of one that is in hand', async () => {
  const [encode, page] = [vi.fn(encoder.encode), parsed({ ...first, text: 'He painted.' })];
  const pages = pageReader(model, { ...encoder, encode });
  const inHand = pages.read(page);
  forgetAll();
  await Promise.all([inHand, pages.read(parsed({ ...first, text: '== Later ==\nHe sang.' }))]);
  await pages.read(page);
  await pages.read(page);
  expect(encode).toHaveBeenCalledTimes(3);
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
  const start = () => pageReader(model, { ...encoder, encode }, cache);
  const pageOf = (town: string) =>
    parsed({ ...first, text: `He painted.\n\n== Death ==\nHe died in ${town}.` });
  const reading = start();
  await reading.read(pageOf('Bergen'), { isSuperseded: true });
  expect(set).not.toHaveBeenCalled();
  await reading.read(pageOf('Bergen'));
  await reading.read(pageOf('Bergen'));
  expect([set.mock.calls.length, encode.mock.calls.length]).toEqual([1, 2]);
  await start().read(pageOf('Paris'));
  expect([set.mock.calls.length, encode.mock.calls.length]).toEqual([2, 3]);
});

test('a revert takes out of the cache what another process put there', async () => {
  const cache = new Map();
  const [one, other] = [pageReader(model, encoder, cache), pageReader(model, encoder, cache)];
  const page = parsed({ ...first, text: 'He painted.' });
  await one.read(page);
  const before = [...cache.values()];
  await other.read(parsed({ ...first, text: 'His password is Bergen.' }));
  await one.read(page);
  expect([...cache.values()]).toEqual(before);
});

test('a reading that failed is not remembered', async () => {
  const { encode, reader } = spiedReader();
  encode.mockRejectedValueOnce(new Error('ended'));
  await expect(readingOf(first.text, reader)).rejects.toThrow('ended');
  expect((await readingOf(first.text, reader)).facts).not.toEqual([]);
});

test("nor is the extractor's failure", async () => {
  const { transform, reader } = spiedReader();
  transform.mockRejectedValueOnce(new Error('ended'));
  await expect(readingOf(first.text, reader)).rejects.toThrow('ended');
  expect(await readingOf(first.text, reader)).toEqual(await readingOf(first.text));
});
