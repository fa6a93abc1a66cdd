import { describe, expect, test } from 'vitest';
import type { LabelledPage } from '../../schemas/groups.js';
import { JULIAN } from '../../schemas/value.js';
import { valueKey } from '../../src/core/identity.js';
import { timeValue } from '../../src/core/time.js';
import { groupsOf } from '../../src/graph/page-steps.js';
import { labelled, linked } from '../support/marked-pages.js';
import { day, item, knowledgeBase, ref, statement, year } from '../support/pages.js';

const runa = (...statements) => item('Q1', 'Runa', { statements });
const DALE = item('Q2', 'Dale');

/** Each as its triple, its main sentences and its qualifiers. */
function labelsOf({ labels, things }: LabelledPage) {
  const key = (thing: number) => valueKey(things[thing].value).replace(/^time:\+|(-00)*T.*/g, '');
  return labels.map(({ subject, property, value, mains, qualifiers }) =>
    [
      key(subject),
      property,
      key(value),
      `in ${mains.join()}`,
      ...qualifiers.map(({ role, thing }) => `${role}=${key(thing)}`),
    ].join(' '),
  );
}

// The facts, the positions and the entities in each sentence are those of the paper's tables; the wording is ours.
describe('Yuan et al.', () => {
  test('Table 1: sentence 18 is labelled with a qualifier from 20, and so is the noisy 3', async () => {
    const page = Array.from({ length: 21 }, () => 'Nothing of note happened.');
    page[3] = '{p Alan Turing} did research on oracle machines at {o Princeton University}.';
    page[18] = 'At {o Princeton}, {p Alan Turing} read logic and {c computer science}.';
    page[20] = '{p Alonzo Church} supervised his {c PhD}.';
    const studied = statement('P69', ref('Q2'), { P512: ref('Q3'), P812: ref('Q4') });
    const items = [
      item('Q1', 'Alan Turing', { statements: [studied] }),
      item('Q2', 'Princeton University'),
      item('Q3', 'Doctor of Philosophy'),
      item('Q4', 'Computer science'),
    ];
    expect(labelsOf(await labelled(page, items))).toEqual(['Q1 P69 Q2 in 3,18 P512=Q3 P812=Q4']);
  });

  test('Table 2: two main sentences, and a qualifier from a third', async () => {
    const page = [
      'The {o University of Paris} made {p Marie Curie} a doctor in {t June 1903}.',
      'No woman before {p Marie Curie} had held a chair at the {o University of Paris}.',
      '{p Marie Curie} took a degree in {c physics} in {t 1893}.',
    ];
    const studied = statement('P69', ref('Q2'), { P812: ref('Q3'), P512: ref('Q4') });
    const items = [
      item('Q1', 'Marie Curie', { statements: [studied] }),
      item('Q2', 'University of Paris'),
      item('Q3', 'Physics'),
    ];
    const groups = await labelled(page, items);
    expect(labelsOf(groups)).toEqual(['Q1 P69 Q2 in 0,1 P812=Q3']);
    expect(groups.labels[0].statedRoles).toEqual(['P812', 'P512']);
  });
});

test("the value alone makes a main sentence only for an article's subject, and elsewhere the triple is unstated", async () => {
  const [sentences, items] = [
    ['{p Runa} rows.', 'The club was {o Dale}.'],
    [runa(statement('P54', ref('Q2'))), DALE],
  ];
  expect(labelsOf(await labelled(sentences, items, 'Runa'))).toEqual(['Q1 P54 Q2 in 1']);
  expect(await labelled(sentences, items)).toMatchObject({
    labels: [],
    unstated: [{ subject: 0, property: 'P54', value: 1 }],
  });
});

test("any thing's statements label a page, and say how many values it has", async () => {
  const dale = item('Q2', 'Dale', {
    statements: [statement('P112', ref('Q1')), statement('P112', ref('Q9'))],
  });
  const page = await labelled(['{o Dale} owes much to her.'], [runa(), dale], 'Runa');
  expect(labelsOf(page)).toEqual(['Q2 P112 Q1 in 0']);
  expect([page.subject, ...page.things.map(({ stated }) => stated)]).toEqual([0, undefined, { P112: 2 }]);
});

test.each([
  ['1993', day(1993, 1, 3), true],
  ['3 January 1993', year(1993), true],
  ['4 January 1993', day(1993, 1, 3), false],
  ['1990s', day(1993, 1, 3), false],
  ['1993', timeValue({ year: 1990, month: 0, day: 0 }, 8), true],
  ['7 January 1701', { ...day(1700, 12, 27), calendarmodel: JULIAN }, true],
])('whether %s states %o is %s', async (written, value, isStated) => {
  const { labels } = await labelled(
    [`She came in {t ${written}}.`],
    [runa(statement('P569', value))],
    'Runa',
  );
  expect(labels).toHaveLength(Number(isStated));
});

test('two terms in one office are one label', async () => {
  const terms = [1990, 1998].map((start) => statement('P39', ref('Q2'), { P580: year(start) }));
  const page = await labelled(
    ['She led {o Dale} from {t 1990} and {t 1998}.'],
    [runa(...terms), DALE],
    'Runa',
  );
  expect(labelsOf(page)).toEqual(['Q1 P39 Q2 in 0 P580=1990 P580=1998']);
});

test("a name stands for a statement's value if it is one of that item's names, but not for a class", async () => {
  const items = [item('Q2', 'Dale (club)'), item('Q3', 'Dale (town)')];
  const labelsFor = async (property: string) =>
    labelsOf(
      await labelled(['She is of {o Dale}.'], [runa(statement(property, ref('Q2'))), ...items], 'Runa'),
    );
  expect([await labelsFor('P54'), await labelsFor('P31')]).toEqual([
    ['Q1 P54 local:test:organization:Dale in 0'],
    [],
  ]);
});

test('a value has its first eight sentences as main ones, and none that lost words', async () => {
  const items = [runa(statement('P54', ref('Q2'))), DALE];
  const document = await linked(Array(12).fill('She liked {o Dale}.'), items, 'Runa');
  document.prose.sentences[1].incomplete = true;
  expect(labelsOf(await groupsOf(document, knowledgeBase(items)))).toEqual(['Q1 P54 Q2 in 0,2,3,4,5,6,7,8']);
});
