import { describe, expect, test } from 'vitest';
import type { LabelledPage } from '../../schemas/groups.js';
import { PageFeatures } from '../../src/model/features.js';
import { Random } from '../../src/random.js';
import { Examples } from '../../src/model/training/examples.js';
import { isHeldOut, scoreHeldOut } from '../../src/model/training/held-out.js';
import { isNoWorse, runRound } from '../../src/model/training/round.js';
import { TRAINING_DEFAULTS } from '../../src/cli/settings.js';
import { canTeachAfresh, nextSpec } from '../../src/model/training/signatures.js';
import { Targets } from '../../src/model/training/targets.js';
import { labelledSample } from '../support/labelled.js';

const { pages } = await labelledSample();
const spec = nextSpec(pages, undefined);
const signature = (id: string) => spec.properties.find((property) => property.id === id)!;
const valueOf = (page: LabelledPage, id: string) =>
  page.candidates[page.labels.find(({ property }) => property === id)!.candidate]!.referent;

describe('signatures', () => {
  test('come from the statements seen', () => {
    expect(signature('P569')).toEqual({
      id: 'P569',
      valueType: 'time',
      pages: pages.filter(({ labels }) => labels.some(({ property }) => property === 'P569')).length,
      singleValued: true,
      subjectClasses: ['Q5'],
      roles: [],
    });
    expect(signature('P69').roles).toEqual(
      expect.arrayContaining([
        { id: 'P512', valueType: 'entity' },
        { id: 'P582', valueType: 'time' },
      ]),
    );
  });

  test('do not turn single-valued on the word of a few pages', () => {
    const many = {
      ...spec,
      properties: spec.properties.map((property) => ({ ...property, singleValued: false })),
    };
    const singles = (count: number) =>
      nextSpec(pages.slice(0, count), many).properties.filter(({ singleValued }) => singleValued).length;
    expect([singles(5), singles(100)]).toEqual([0, 5]);
  });

  test('keep their order and their roles when later pages teach less', () => {
    const narrow = pages.map((page) => ({
      ...page,
      labels: page.labels
        .filter(({ property }) => property === 'P39')
        .map((label) => ({ ...label, fillers: [] })),
    }));
    expect(nextSpec(narrow, spec)).toEqual(spec);
    expect(nextSpec(pages, nextSpec(narrow, undefined)).properties[0]).toEqual(signature('P39'));
  });
});

describe('absence is not a negative', () => {
  const targets = new Targets(spec, pages);
  const employed = pages.find(({ stated }) => stated.P108)!;
  const employer = valueOf(employed, 'P108');
  const withoutStatement = {
    ...employed,
    stated: { ...employed.stated, P108: 0 },
    labels: employed.labels.filter(({ property }) => property !== 'P108'),
  };

  test('a pair that the knowledge base lacks is unlabelled', () => {
    expect(targets.relation(employed, employer, signature('P108'))).toEqual({ target: 1, weight: 1 });
    expect(targets.relation(withoutStatement, employer, signature('P108')).weight).toBe(0);
  });

  test('another value makes it negative, and weakly if the property takes many', () => {
    expect(targets.relation(employed, employer, signature('P19'))).toEqual({ target: 0, weight: 1 });
    expect(targets.relation(employed, employer, { ...signature('P19'), singleValued: false })).toEqual({
      target: 0,
      weight: 0.5,
    });
  });

  test('so does a class of value that never takes the property', () => {
    expect(targets.relation(withoutStatement, valueOf(employed, 'P19'), signature('P108'))).toEqual({
      target: 0,
      weight: 0.5,
    });
  });
});

test('the held-out score counts what is found, missed and wrong', () => {
  const page = pages.find(({ stated }) => !stated.P108 && stated.P39)!;
  const readings = page.labels.map(({ candidate, property, roles }) => ({
    candidate,
    property,
    confidence: 0.9,
    scores: { screen: 2 },
    selected: [],
    roles: roles.map((role) => ({ ...role, confidence: 0.9, scores: { screen: 2 } })),
  }));
  const score = (given: typeof readings) =>
    scoreHeldOut([{ page, readings: given }], spec, new Targets(spec, pages));
  expect(score(readings)).toEqual({ triples: 1, qualifiers: 1 });
  expect(score(readings.map((reading) => ({ ...reading, roles: [] })))).toEqual({
    triples: 1,
    qualifiers: 0,
  });
  expect(score(readings.filter(({ property }) => property !== 'P19')).triples).toBeCloseTo(6 / 7);
  expect(
    score(
      readings.map((reading) => ({
        ...reading,
        property: reading.property === 'P19' ? 'P69' : reading.property,
      })),
    ).triples,
  ).toBeLessThan(6 / 7);
});

test('the oversampling of a property is how much oftener its labels are really drawn than a negative', () => {
  const examples = new Examples(pages, spec, new Targets(spec, pages));
  const drawn = examples.draw(4000, new Random(1));
  const perNegative = drawn.filter(({ labels }) => !labels.length).length / examples.negatives.length;
  for (const [number, times] of examples.oversampling()) {
    const { id } = spec.properties[number]!;
    const draws = drawn.filter(({ labels }) => labels.some(({ property }) => property === id)).length;
    const perLabel = draws / examples.positives.filter(({ property }) => property === number).length;
    expect(times / Math.max(1, perLabel / perNegative), id).toBeCloseTo(1, 1);
  }
});

test('a main sentence that is viewed alone does not show how often the page mentions its value', () => {
  const [page] = pages;
  const [candidate] = page.candidates;
  const prominent = new PageFeatures({
    ...page,
    referents: page.referents.map((referent) => ({ ...referent, mentions: 9 })),
  });
  expect(prominent.views(candidate)).not.toEqual(new PageFeatures(page).views(candidate));
  expect(prominent.viewAlone(candidate)).toEqual(new PageFeatures(page).viewAlone(candidate));
});

test('about a tenth of subjects are held out', () => {
  const held = Array.from({ length: 5000 }, (_, i) => isHeldOut({ subject: `Q${i}` })).filter(Boolean);
  expect(held.length / 5000).toBeCloseTo(0.1, 1);
});

test('the gate passes a model that is no worse, and none that was not measured', () => {
  const score = { triples: 0.8, qualifiers: 0.5 };
  expect([
    isNoWorse(undefined, undefined),
    isNoWorse(score, score),
    isNoWorse(score, { ...score, triples: 0.81 }),
  ]).toEqual([false, true, false]);
});

test('a round on too few pages gives no model', async () => {
  expect(await runRound(pages.slice(0, 2), {}, TRAINING_DEFAULTS)).toBeUndefined();
});

test("a property that a stream takes over keeps the general model's qualifiers, and its screen is never begun afresh", () => {
  const general = { ...nextSpec(pages, undefined), general: true };
  const bare = [...pages, ...pages, ...pages].map((page) => ({
    ...page,
    labels: page.labels.map((label) => ({ ...label, fillers: [] })),
  }));
  const spec = nextSpec(bare, general, undefined, general);
  expect(spec.roles.toSorted()).toEqual(general.roles.toSorted());
  expect([canTeachAfresh(bare, undefined), canTeachAfresh(bare, spec)]).toEqual([true, false]);
});
