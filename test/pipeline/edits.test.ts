import { afterAll, expect, test, vi } from 'vitest';
import { readModelFolder } from '../../connectors/files/model-folder.js';
import { startBackend } from '../../connectors/tensors/backend.js';
import { Tensors } from '../../connectors/tensors/index.js';
import { packaged } from '../../src/cli/package.js';
import { decodeModel } from '../../src/model/model-files.js';
import { Random } from '../../src/random.js';
import { readCandidates } from '../../src/model/reader.js';
import { SILENT } from '../../src/ports/logger.js';
import { linesOf, SAMPLE } from '../support/cli.js';
import { sampleItems } from '../support/labelled.js';
import { knowledgeBase, ref, statement } from '../support/pages.js';

const starter = readModelFolder(packaged('starter'));
const tensors = new Tensors('wasm', SILENT);
afterAll(() => tensors.close());

const [first, ...others] = linesOf(SAMPLE.revisions).map((line) => JSON.parse(line));
const spare = others.slice(0, 12).flatMap(({ text }) => text.split('\n\n'));

/** The pipeline's steps, which remember nothing that others have seen. */
async function newPipeline(reader) {
  vi.resetModules();
  const { analysePage, parsePage } = await import('../../src/pipeline/page-steps.js');
  const { findFacts } = await import('../../src/pipeline/find-facts.js');
  return async (text: string, kb) => {
    const page = await analysePage(parsePage({ ...first, kind: 'edit', format: 'wikitext', text }), kb);
    const facts = await findFacts(page, starter, { kb, reader });
    return { sentences: page.linked.sentences, views: page.views, facts };
  };
}

function* history(random: Random): Generator<string> {
  const unlinked = (text: string) => text.replace(/\[\[|\]\]/g, '');
  const changes = [
    (text) => `${text}\n\n${random.pick(spare)}`,
    (text) => `${unlinked(random.pick(spare))}\n\n${text}`,
    unlinked,
    (text) => text.replace(/\d{4}/, '1850'),
    (text) => `== Education ==\n${text}`,
    (text) => text.replace(/\[\[(.*?)\]\]/, '[[Yarrowby|$1]]'),
    () => '',
  ];
  const stable = '\n\nCopper Guild elected him. He studied at Tollan Hall and lived in Harrowmere.';
  const versions = [[...first.text.split('\n\n'), ...spare.slice(0, 4)]];
  for (const change of [...changes, ...changes]) {
    const before = versions.at(-1)!;
    const place = 1 + Math.floor(random.next() * (before.length - 1));
    versions.push(before.with(place, change(before[place])));
  }
  const last = versions.at(-1)!;
  // These reach the unchanged last paragraph only through the page's names, common words, topic and order.
  versions.push([...last, 'He mined copper.'], [...last, 'He saw [[Oskerry Conservatory|Tollan Hall]].']);
  versions.push(last.with(0, last[0].replace('cartographer', 'politician')), last.toReversed(), versions[0]);
  yield* versions.map((paragraphs) => paragraphs.join('\n\n') + stable);
}

test('successive edits give the same sentences, candidates and facts as starting afresh', async () => {
  await startBackend('wasm');
  const model = decodeModel(starter);
  const forgetful = { read: async (_, pages) => readCandidates(model, pages) };
  const following = await newPipeline(tensors);
  const retyped = sampleItems.map((item) => ({ ...item, statements: [statement('P31', ref('Q5'))] }));
  const [kb, changedKb] = [sampleItems, retyped].map((items) => ({ ...knowledgeBase(items), isFixed: true }));
  const texts = [...history(new Random(8))];
  const outcomes = new Set<string>();
  let [before, reused] = [new Set(), 0];

  for (const [text, base] of [...texts.map((text) => [text, kb]), [texts.at(-1), changedKb]]) {
    const [edited, afresh] = [await following(text, base), await (await newPipeline(forgetful))(text, base)];
    expect(edited).toEqual(afresh);
    outcomes.add(JSON.stringify(edited.facts));
    reused += edited.sentences.filter((sentence) => before.has(sentence)).length / edited.sentences.length;
    before = new Set(edited.sentences);
  }
  expect(outcomes.size).toBeGreaterThan(5);
  expect(reused / texts.length).toBeGreaterThan(0.7);
});

test('unchanged prose is not read again, unless the knowledge base can change or the reading failed', async () => {
  const reader = { read: vi.fn(tensors.read).mockRejectedValueOnce(new Error('ended')) };
  const follow = await newPipeline(reader);
  const [live, fixed] = [false, true].map((isFixed) => ({ ...knowledgeBase(sampleItems), isFixed }));
  await expect(follow(first.text, fixed)).rejects.toThrow('ended');
  const { facts } = await follow(first.text, fixed);
  expect(facts).not.toEqual([]);

  reader.read.mockClear();
  expect((await follow(`${first.text}<!-- checked -->`, fixed)).facts).toEqual(facts);
  expect(reader.read).not.toHaveBeenCalled();
  await follow(first.text, live);
  reader.read.mockClear();
  await follow(first.text, live);
  expect(reader.read).toHaveBeenCalled();
});
