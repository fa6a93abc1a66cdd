import { describe, expect, test } from 'vitest';
import type { LabelledPage } from '../../schemas/groups.js';
import { PageFeatures } from '../../src/extract/features.js';
import { range } from '../../src/core/lists.js';
import { blankSpec } from '../../src/core/model/profiles.js';
import { Random } from '../../src/core/random.js';
import { Examples } from '../../src/train/examples.js';
import { relationAims } from '../../src/train/losses.js';
import { inOrderOfWorth, isHeldOut } from '../../src/train/sample.js';
import { roleLoss } from '../../src/train/selection-losses.js';
import { nextSpec } from '../../src/train/signatures.js';
import { Targets } from '../../src/train/targets.js';
import { labelled } from '../support/marked-pages.js';
import { item, ref, statement, year } from '../support/pages.js';

const typed = (id: string, title: string, type: string, ...more) =>
  item(id, title, { statements: [statement('P31', ref(type)), ...more] });
const [BORN, EMPLOYED] = [statement('P19', ref('Q2')), statement('P108', ref('Q3'), { P582: year(1903) })];
const SENTENCES = [
  'She was born in {l Saltby}.',
  'She worked for {o Halm} until {t 1903}.',
  'She knew {o Fenco}.',
];
/** The numbers of each page's things. */
const [TOWN, EMPLOYER, OTHER_FIRM] = [1, 2, 3];

function life(n: number, ...statements) {
  const others = [
    typed('Q2', 'Saltby', 'Q515'),
    typed('Q3', 'Halm', 'Q43229'),
    typed('Q4', 'Fenco', 'Q43229'),
  ];
  return labelled(SENTENCES, [typed(`Q${100 + n}`, 'Runa', 'Q5', ...statements), ...others], 'Runa');
}

const pages = await Promise.all(range(25).map((n) => life(n, BORN, EMPLOYED, statement('P108', ref('Q9')))));
const ENCODER = { v: 1, kinds: [], properties: [], qualifiers: [] };
const specOf = (some: LabelledPage[], from = blankSpec('small', '')) => nextSpec(some, from, ENCODER).spec;
const spec = specOf(pages);
const signature = (id: string, of = spec) => of.properties.find((property) => property.id === id)!;
const only = (id: string) =>
  pages.map((page) => ({ ...page, labels: page.labels.filter(({ property }) => property === id) }));

describe('signatures', () => {
  test('come from the statements seen', () => {
    expect(signature('P19')).toMatchObject({
      value: ['place'],
      singleValued: true,
      subjectClasses: ['Q5'],
      taught: ['subject'],
      roles: [],
    });
    expect(signature('P108')).toMatchObject({
      value: ['organization'],
      singleValued: false,
      roles: ['P582'],
    });
    expect(spec.roles).toMatchObject([{ id: 'P582', value: ['time'] }]);
  });

  test('do not turn single-valued on the word of a few pages', () => {
    const many = {
      ...spec,
      properties: spec.properties.map((property) => ({ ...property, singleValued: false })),
    };
    expect(
      [5, 25].map((count) => signature('P19', specOf(pages.slice(0, count), many)).singleValued),
    ).toEqual([false, true]);
  });

  test('keep their order and their roles when later pages teach less', () => {
    const bare = only('P108').map((page) => ({
      ...page,
      labels: page.labels.map((label) => ({ ...label, qualifiers: [] })),
    }));
    expect(nextSpec(bare, spec, ENCODER)).toEqual({ spec, taught: [1], witnessed: [1] });
    expect(specOf(pages, specOf(bare)).properties.map(({ id }) => id)).toEqual(['P108', 'P19']);
  });

  test('of a tuned property are taught only by many pages', () => {
    const tuned = { ...spec, properties: [{ ...signature('P19'), tuned: true, taught: [] }] };
    expect([19, 20].map((count) => nextSpec(only('P19').slice(0, count), tuned, ENCODER).taught)).toEqual([
      [],
      [0],
    ]);
  });

  test('and not by the things that articles name in passing, though a new property is', () => {
    const scopesOf = (subject: number | undefined, more = {}) => {
      const known = { ...spec, properties: [{ ...signature('P19'), taught: [], ...more }] };
      return specOf(
        only('P19').map((page) => ({ ...page, subject })),
        known,
      ).properties[0].taught;
    };
    const tuned = { tuned: true };
    expect([scopesOf(EMPLOYER, tuned), scopesOf(undefined, tuned), scopesOf(EMPLOYER)]).toEqual([
      [],
      ['other'],
      ['other'],
    ]);
  });
});

describe('absence is not a negative', async () => {
  const targets = new Targets(pages);
  const relation = (page: LabelledPage, value: number, id: string, subject = 0) =>
    targets.relation(page, { subject, value }, signature(id));
  const unemployed = await life(0, BORN);

  test('a pair that the knowledge base lacks is unlabelled', () => {
    expect(relation(pages[0], EMPLOYER, 'P108')).toEqual({ target: 1, weight: 1 });
    expect(relation(unemployed, EMPLOYER, 'P108').weight).toBe(0);
  });

  test('but in a plain text that has a label it counts a little against a property that the encoder lacks', () => {
    const [text, pair] = [
      { ...unemployed, subject: undefined },
      { subject: EMPLOYER, value: OTHER_FIRM },
    ];
    const weightOf = (page: LabelledPage, more = {}) =>
      targets.relation(page, pair, { ...signature('P108'), ...more }).weight;
    expect([weightOf(text), weightOf(text, { tuned: true }), weightOf({ ...text, labels: [] })]).toEqual([
      0.25, 0, 0,
    ]);
  });

  test('another value makes it negative, and weakly if the property takes many', () => {
    expect(relation(pages[0], OTHER_FIRM, 'P19')).toEqual({ target: 0, weight: 1 });
    expect(relation(pages[0], OTHER_FIRM, 'P108')).toEqual({ target: 0, weight: 0.5 });
  });

  test('so does the same property the other way round, unless that is known to hold both ways', () => {
    const reversed = (more) =>
      targets.relation(pages[0], { subject: EMPLOYER, value: 0 }, { ...signature('P108'), ...more });
    expect([reversed({}), reversed({ inverse: 'P108' })]).toEqual([
      { target: 0, weight: 0.5 },
      { target: 0, weight: 0 },
    ]);
  });

  test('so does another property that the pair holds, and that is never seen with this one', () => {
    const pairs = pages.map((page, n) => ({
      ...page,
      things: page.things.with(TOWN, { ...page.things[TOWN], value: ref(`Q${500 + n}`) }),
    }));
    expect(new Targets(pairs).relation(unemployed, { subject: 0, value: TOWN }, signature('P108'))).toEqual({
      target: 0,
      weight: 0.5,
    });
  });

  test('a statement whose two things share no sentence is no negative', async () => {
    const items = [typed('Q1', 'Runa', 'Q5', BORN, EMPLOYED), item('Q2', 'Saltby'), item('Q3', 'Halm')];
    const page = await labelled(['{p Runa} left {l Saltby}.', 'The firm was {o Halm}.'], items);
    expect(page.things[0].stated.P108).toBe(1);
    expect(relation(page, EMPLOYER, 'P108').weight).toBe(0);
  });
});

describe('a label that the filter drops', () => {
  const featuresOf = ({ sentences, things }: LabelledPage) =>
    new PageFeatures({ sentences, things: things.map(({ mentions }) => mentions) });
  const aimOnceDropped = (more = {}) => {
    const page = { ...pages[0], labels: [{ ...pages[0].labels[0], ...more }] };
    const [pair, logits] = [{ subject: 0, value: TOWN, main: 0 }, new Map([[0, 0]])];
    const sighting = {
      page,
      features: featuresOf(page),
      pair,
      labels: page.labels,
      logits,
      readings: new Map(),
      vectors: [],
      roles: new Map(),
      weight: 1,
    };
    const examples = new Examples([sighting], spec, new Targets(pages));
    expect(relationAims(examples, examples.all[0], [0])).toMatchObject([{ base: 0, target: 1 }]);
    examples.drop(examples.judged);
    const other = examples.relation({ page, pair: { subject: 0, value: OTHER_FIRM } }, 0);
    return { aim: relationAims(examples, examples.all[0], [0])[0], other };
  };

  test('is no negative, and keeps the odds that it had', () => {
    expect(aimOnceDropped().aim.target).toBe(0.5);
  });

  test("no longer speaks against its subject's other values", () => {
    expect([aimOnceDropped({ reviewed: true }).other.weight, aimOnceDropped().other.weight]).toEqual([1, 0]);
  });

  test('stays if a reviewer gave it', () => {
    expect(aimOnceDropped({ reviewed: true }).aim).toEqual({ base: 0, target: 1, weight: 4 });
  });
});

test('a supplementary sentence costs its agent nothing unless it misleads, and earns once its qualifier is read', () => {
  const positive = { example: { roles: new Map() }, label: pages[0].labels[1] };
  const lossWith = (target: number, correction: number) =>
    roleLoss(positive, [{ role: 'P582', aim: { base: -4, target, weight: 1 }, correction }]);
  const without = roleLoss(positive, []);
  expect([1, 0, 0.02].map((target) => lossWith(target, 0))).toEqual([without, without, without]);
  expect(lossWith(1, 5)).toBeLessThan(without - 3);
  expect(lossWith(0, 5)).toBeGreaterThan(without + 1);
});

test('a main sentence that is viewed alone does not show how often the page mentions its value', () => {
  const [{ sentences, things }, pair] = [pages[0], { subject: 0, value: TOWN, main: 0 }];
  const once = things.map(({ mentions }) => mentions);
  const twice = once.with(TOWN, [...once[TOWN], { ...once[TOWN][0], sentence: 2 }]);
  const [rare, prominent] = [once, twice].map((things) => new PageFeatures({ sentences, things }));
  expect(prominent.views(pair)).not.toEqual(rare.views(pair));
  expect(prominent.alone(prominent.views(pair)[0], pair)).toEqual(rare.alone(rare.views(pair)[0], pair));
});

test('about a tenth of subjects are held out, whatever their pages say', () => {
  const heldOut = (title: string) =>
    range(5000).filter((n) =>
      isHeldOut({ title, subject: 0, labels: [], things: [{ value: ref(`Q${n}`) }] }),
    );
  expect(heldOut('Runa').length / 5000).toBeCloseTo(0.1, 1);
  expect(heldOut('Runa Holm')).toEqual(heldOut('Runa'));
});

test("reviewed pages are trained on first, and then a rare property's", () => {
  const [reviewed, rare] = [
    { ...only('P19')[0], rejected: [{ subject: 0, property: 'P19', value: EMPLOYER }] },
    only('P108')[0],
  ];
  const ordered = inOrderOfWorth([...only('P19'), rare, reviewed], new Random(1));
  expect([ordered.indexOf(reviewed), ordered.indexOf(rare) < 3]).toEqual([0, true]);
});
