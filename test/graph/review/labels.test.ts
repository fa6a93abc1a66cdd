import { describe, expect, test } from 'vitest';
import type { LabelledPage } from '../../../schemas/groups.js';
import { digest } from '../../../src/core/identity.js';
import { range } from '../../../src/core/lists.js';
import { Random } from '../../../src/core/random.js';
import { withVerdicts } from '../../../src/graph/review/labels.js';
import { hashed } from '../../../src/graph/review/verdicts.js';
import { isHeldOut, isHeldOutSubject, trainingPages } from '../../../src/train/sample.js';
import { nextSpec } from '../../../src/train/signatures.js';
import { Targets } from '../../../src/train/targets.js';
import { SPEC } from '../../support/documents.js';
import { labelled } from '../../support/marked-pages.js';
import { item, ref, statement, year } from '../../support/pages.js';

const TUNED = { ...SPEC, properties: SPEC.properties.map((one) => ({ ...one, tuned: true })) };
const ENCODER = { v: 1, kinds: [], properties: [], qualifiers: [] };
const ROW = TUNED.properties.findIndex(({ id }) => id === 'P108');
const [ACCEPTED, REJECTED] = [1, 0].map((target) => ({ target, weight: 4 }));

const SENTENCES = [
  'She knew {o Halm}.',
  'She worked for {o Halm} from {t 1900} until {t 1903}, as its {n 3} manager.',
  '{p Ivar Dahl} needed work.',
  'A post came up at {o Fenco}.',
];
const [RUNA, HALM, START, END, THIRD, IVAR, FENCO] = [
  'Runa',
  'Halm',
  '1900',
  '1903',
  '3',
  'Ivar Dahl',
  'Fenco',
];

const pageOf = (statements = [], id = 'Q1') =>
  labelled(SENTENCES, [item(id, 'Runa', { statements }), item('Q2', 'Halm')], 'Runa');
const thing = ({ things, sentences, title }: LabelledPage, name: string) =>
  things.findIndex(
    ({ mentions: [{ sentence, start, end }] }) =>
      (sentences[sentence]?.text ?? title).slice(start, end) === name,
  );
const pair = (page: LabelledPage, subject: string, value: string) => ({
  subject: thing(page, subject),
  value: thing(page, value),
});

/** The page after a verdict that one thing employs another, as read in one sentence. */
function judged(page: LabelledPage, verdict: string, names: string[], read: number, qualifiers = {}) {
  const [subject, value] = names.map((name) => page.things[thing(page, name)].value);
  const message = {
    ...hashed({ id: 'fact', subject, ...statement('P108', value, qualifiers) }),
    verdict,
    sentences: [digest(page.sentences[read]?.text ?? 'A sentence of another page.')],
  };
  return withVerdicts(page, { about: (id) => (id === subject.id ? [message] : []) });
}

/** What a round on this page alone makes of the property. */
function lessonOf(page: LabelledPage) {
  const training = trainingPages([page], new Random(1));
  const { spec, taught, witnessed } = nextSpec(training, TUNED, ENCODER);
  const [signature, targets] = [spec.properties[ROW], new Targets(training)];
  return {
    rows: { taught, witnessed },
    signature,
    relation: (subject: string, value: string) =>
      targets.relation(page, pair(page, subject, value), signature),
    role: (role: string, name: string) => targets.role(page, page.labels[0], role, thing(page, name)),
  };
}

describe.for([
  ['accepted', ACCEPTED],
  ['rejected', REJECTED],
] as const)('one %s fact has its property taught', ([verdict, target]) => {
  test('on a page with no distant label', async () => {
    const { rows, signature, relation } = lessonOf(judged(await pageOf(), verdict, [RUNA, HALM], 1));
    expect([rows, signature.taught]).toEqual([{ taught: [ROW], witnessed: [] }, ['subject']]);
    expect([relation(RUNA, HALM), relation(RUNA, FENCO).weight]).toEqual([target, 0]);
  });

  test("where its subject has no item, is not the page's, and stands in another sentence", async () => {
    const page = judged(await pageOf(), verdict, [IVAR, FENCO], 3);
    const { signature, relation } = lessonOf(page);
    expect([signature.taught, relation(IVAR, FENCO)]).toEqual([['other'], target]);
    expect(page.labels.map(({ mains }) => mains)).toEqual(target.target ? [[3]] : []);
  });

  test('where its subject is held out', async () => {
    const id = range(100)
      .map((n) => `Q${10 + n}`)
      .find(isHeldOutSubject);
    const before = await pageOf([], id);
    const after = judged(before, verdict, [RUNA, HALM], 1);
    expect([isHeldOut(before), isHeldOut(after), lessonOf(after).rows.taught]).toEqual([true, false, [ROW]]);
  });

  test('where its sentence lost words', async () => {
    const page = await pageOf();
    for (const sentence of page.sentences) sentence.incomplete = true;
    const { sentences } = judged(page, verdict, [RUNA, HALM], 1);
    expect(sentences.map(({ incomplete }) => !!incomplete)).toEqual([true, false, true, true]);
  });
});

test('an accepted fact is certain only in the sentence that was read, and elsewhere a distant label', async () => {
  const page = await pageOf();
  const labelsAfter = (read: number) =>
    judged(page, 'accepted', [RUNA, HALM], read).labels.map(({ mains, reviewed }) => [mains, reviewed]);
  expect([labelsAfter(1), labelsAfter(-1)]).toEqual([[[[1], true]], [[[0, 1], undefined]]]);
});

test("an accepted fact teaches its qualifiers' roles, also of a string, and says nothing of other facts'", async () => {
  const qualifiers = { P582: year(1903), P1545: { type: 'string', value: '3' } };
  const page = judged(await pageOf(), 'accepted', [RUNA, HALM], 1, qualifiers);
  const { signature, role } = lessonOf(page);
  expect(signature.roles).toEqual(['P582', 'P1545']);
  expect([role('P582', END), role('P1545', THIRD), role('P582', START)].map(Object.values)).toEqual([
    [1, 1],
    [1, 1],
    [0, 1],
  ]);
  const other = await pageOf([statement('P108', ref('Q2'))]);
  expect(new Targets([page, other]).role(other, other.labels[0], 'P582', thing(other, END)).weight).toBe(0);
});

describe('where the knowledge base has the triple, a rejection', async () => {
  const page = await pageOf([statement('P108', ref('Q2'), { P580: year(1900) })]);

  test('blames the qualifier that it lacks', () => {
    const after = judged(page, 'rejected', [RUNA, HALM], 1, { P580: year(1900), P582: year(1903) });
    const { signature, relation, role } = lessonOf(after);
    expect([relation(RUNA, HALM).target, role('P580', START).target]).toEqual([1, 1]);
    expect([signature.roles, role('P582', END), after.labels[0].mains]).toEqual([['P582'], REJECTED, [1, 0]]);
  });

  test.for([{}, { P580: year(1900) }])('of no more than it has overrules its label', (qualifiers) => {
    const after = judged(page, 'rejected', [RUNA, HALM], 1, qualifiers);
    expect([after.labels, lessonOf(after).relation(RUNA, HALM)]).toEqual([[], REJECTED]);
  });
});

test('a verdict moves the odds only as far as its property has cases, until those are many', async () => {
  const page = judged(await pageOf(), 'rejected', [RUNA, HALM], 1);
  const reachAmong = (count: number) => {
    const targets = new Targets(range(count).map(() => page));
    const target = targets.relation(page, pair(page, RUNA, HALM), TUNED.properties[ROW]);
    return targets.reach(page, page.subject, 'P108', target);
  };
  expect([1, 19, 20].map(reachAmong)).toEqual([2, 20, Infinity]);
});

test('unlabelled pages are trained on only beside a verdict, and are neither for nor against', async () => {
  const plain = await pageOf();
  const reviewed = judged(plain, 'rejected', [RUNA, HALM], 1);
  expect(trainingPages([plain], new Random(1))).toEqual([]);
  const training = trainingPages([...range(3).map(() => plain), reviewed], new Random(1));
  expect([training.length, training[0]]).toEqual([4, reviewed]);
  expect(
    new Targets(training).relation(training[1], pair(plain, RUNA, HALM), TUNED.properties[ROW]).weight,
  ).toBe(0);
});
