import { expect, test } from 'vitest';
import { logSumExp } from '../../src/core/odds.js';
import { sentenceGroups } from '../../src/extract/sentence-groups.js';
import { en } from '../../src/lang/en/index.js';
import { groupsOf } from '../../src/graph/page-steps.js';
import { GivenEncoder } from '../../src/train/documents.js';
import { roleKey, Sighter } from '../../src/train/sightings.js';
import { encoder, pageReader, read, readerOf, starter } from '../support/encoder.js';
import { item, knowledgeBase, parsed, ref, statement, year } from '../support/pages.js';
import { examplesOf, taughtStarter } from '../support/training.js';

const model = taughtStarter('P69');
const fields = {
  title: 'Runa Holm',
  text: [
    "'''Runa Holm''' was a poet from [[Saltby]].",
    '== Education ==\nShe studied at the [[University of Istrel]] until 1903. She also studied at [[Fen College]].',
    ...['[[Oslo]] was cold.', '[[Bergen]] was wet.', 'The [[University of Istrel]] closed in 1950.'].map(
      (sentence, n) => `== Part ${n} ==\n${sentence}`,
    ),
  ].join('\n\n'),
};
const OTHERS = [item('Q2', 'University of Istrel'), item('Q3', 'Fen College'), item('Q4', 'Saltby')];
const itemsWith = (...statements) => [item('Q1', 'Runa Holm', { statements }), ...OTHERS];
const items = itemsWith(statement('P31', ref('Q5')), statement('P69', ref('Q2'), { P582: year(1903) }));
const pageWith = async (own) => (await groupsOf((await read(fields, own)).document, knowledgeBase(own)))!;

/** Things have other numbers on a labelled page. */
const described = (views) =>
  views.map(({ tokens: { referents, spans, pieces }, ...view }) => ({
    ...view,
    mentions: referents.map((thing) => thing >= 0),
    spans: spans.map(({ start, end }) => [start, end]),
    pieces: [pieces.tokens, Buffer.from(pieces.states).toString('base64')],
  }));

test('training sees the groups that the extractor is served, labelled or not, with the same logits', async () => {
  const page = await pageWith(items);
  // With one main sentence the label has no claim of its own on the later windows.
  page.labels[0].mains.length = 1;
  const examples = await examplesOf(model, [page]);
  const { document, states } = await pageReader(model).encode(parsed(fields));
  const served = sentenceGroups(document, states, model.spec);

  const seen = ['Q2', 'Q3'].map((id, n) =>
    examples.all.find(({ pair }) => pair.main === n + 1 && page.things[pair.value].value.id === id),
  );
  expect(seen.map(({ positives, views }) => [positives.length, views.length > 1])).toEqual([
    [1, true],
    [0, true],
  ]);
  expect(seen[0].views.map(({ sentence }) => sentence)).toEqual([1, 0, 2, 3, 5]);
  for (const { views, logits } of seen) {
    const group = served.find(
      (one) => one.views[0].sentence === views[0].sentence && one.views[0].valueAt === views[0].valueAt,
    );
    expect(described(views)).toEqual(described(group.views));
    const [{ row, candidates }] = group.properties;
    expect(logits.get(row)).toBeCloseTo(logSumExp(candidates.map(({ logit }) => logit)), 1);
  }
  const end = document.candidates
    .flatMap(({ property, value, roles }) =>
      property === 'P69' && value.text.includes('Istrel') ? roles : [],
    )
    .find(({ role, mention }) => role === 'P582' && mention.text === '1903');
  expect(seen[0].roles.get(roleKey('P69', 'P582', page.labels[0].qualifiers[0].thing))).toBeCloseTo(
    end.logit,
    1,
  );
});

test("a page's statements change nothing of the model's input", async () => {
  const inputsWith = async (own) => {
    const inputs = [];
    const spy = { ...encoder, encode: (...input) => (inputs.push(input), encoder.encode(...input)) };
    const { document } = await read(fields, own, readerOf(starter, spy));
    const { sentences, things } = await pageWith(own);
    return [inputs, document.candidates, sentences, things.map(({ kind, mentions }) => [kind, mentions])];
  };
  expect(await inputsWith(itemsWith())).toEqual(await inputsWith(items));
});

test("a rejected fact is sighted where its value is the page's subject, whom the text leaves unsaid", async () => {
  const { document } = await read({ ...fields, text: 'Pupils included [[Ivar Dahl]].' }, items);
  const page = (await groupsOf(document, knowledgeBase(items)))!;
  const subject = page.things.findIndex(({ value }) => value.label === 'Ivar Dahl');
  const rejected = [{ subject, property: 'P1066', value: page.subject }];
  const sighter = new Sighter(model, [], new GivenEncoder(encoder, en), { chance: () => false });
  expect((await sighter.sight({ ...page, rejected })).map(({ pair }) => pair)).toEqual([
    { subject, value: page.subject, main: 0 },
  ]);
});

test('a sentence that lost words teaches nothing', async () => {
  const page = await pageWith(items);
  page.sentences[2].incomplete = true;
  const mains = (await examplesOf(model, [page])).all.map(({ pair }) => pair.main);
  expect([mains.includes(1), mains.includes(2)]).toEqual([true, false]);
});
