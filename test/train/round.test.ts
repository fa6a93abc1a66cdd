import { describe, expect, test, vi } from 'vitest';
import { TRAINING_DEFAULTS } from '../../src/app/settings.js';
import { scopeOf } from '../../src/core/scope.js';
import { qualifierKey } from '../../src/core/identity.js';
import { en } from '../../src/lang/en/index.js';
import { range } from '../../src/core/lists.js';
import { decodeModel, encodeModel } from '../../src/core/model/files.js';
import { PROFILES } from '../../src/core/model/profiles.js';
import { growModel, type Model } from '../../src/core/model/weights.js';
import { findFacts } from '../../src/decode/find-facts.js';
import { Random } from '../../src/core/random.js';
import { GivenEncoder } from '../../src/train/documents.js';
import { judge, readHeldOut } from '../../src/train/gate.js';
import { repertoireOf } from '../../src/train/repertoire.js';
import { Targets } from '../../src/train/targets.js';
import { runRound } from '../../src/train/round.js';
import { isHeldOut } from '../../src/train/sample.js';
import { encoder, read, readerOf, starter } from '../support/encoder.js';
import { knowledgeBase, year } from '../support/pages.js';
import { FIRST_SHOWN, labelledPainters, painter, PAINTS } from '../support/painters.js';

// A step on the paper's 128 groups takes seconds.
PROFILES.paper.batch = 8;
const pages = await labelledPainters(30);
const unseen = range(8).map((n) => painter(50 + n));

async function round(settings = {}, start = {}, sample = pages) {
  const from = { from: starter, encoder, language: en, hardware: 'wasm', ...start };
  const result = await runRound(sample, from, { ...TRAINING_DEFAULTS, ...settings });
  return result && { ...result, model: decodeModel(encodeModel(result.model)) };
}

async function readWith(model: Model, { fields, items }) {
  const { document } = await read(fields, items, readerOf(model));
  return { document, facts: await findFacts(document, model.spec, knowledgeBase(items)) };
}

describe('a round on a property that the starter lacks', async () => {
  const layers = vi.fn(encoder.layers);
  const { model, report } = (await round({}, { encoder: { ...encoder, layers } }))!;
  const opened = layers.mock.calls.length;

  test("opens the extractor's layers a few times, and not for each page", () => {
    expect(opened).toBeGreaterThan(0);
    expect(opened).toBeLessThan(pages.length / 3);
  });

  test('passes the gate on subjects that it did not train on', () => {
    const heldOut = pages.filter(isHeldOut).length;
    expect(heldOut).toBeGreaterThan(0);
    expect(report).toMatchObject({ pages: pages.length - heldOut, heldOutPages: heldOut, promoted: true });
    expect(report.score.triples).toBeGreaterThan(report.servingScore.triples + 0.5);
  });

  test('reads it on most unseen pages, with its qualifier from another window', async () => {
    const right = [];
    for (const page of unseen) {
      const facts = (await readWith(model, page)).facts.filter(({ property }) => property === PAINTS);
      const found = facts.map(({ value, qualifiers }) => [value.id, ...qualifiers.map(qualifierKey)].join());
      const wanted = [
        page.painted.id,
        qualifierKey({ property: FIRST_SHOWN, value: year(page.shown) }),
      ].join();
      right.push(found.length === 1 && found[0] === wanted);
    }
    expect(right.filter(Boolean).length).toBeGreaterThan(unseen.length / 2);
  });

  test('keeps what the starter read of other properties', async () => {
    expect(report.kept).toBeGreaterThanOrEqual(0.9);
    for (const page of unseen) {
      const [before, after] = [await readWith(starter, page), await readWith(model, page)];
      const others = ({ facts }) => facts.flatMap(({ id, property }) => (property === PAINTS ? [] : [id]));
      expect(before.facts).not.toEqual([]);
      expect(others(after)).toEqual(others(before));
    }
  });

  test('with no page held out, serves only if it reads its own pages better', async () => {
    const sample = pages.filter((page) => !isHeldOut(page)).slice(0, 3);
    const round = { sample, given: new GivenEncoder(encoder, en), targets: new Targets(sample) };
    const unlearned = growModel(model.spec, starter, new Random(1));
    const verdicts = [];
    for (const one of [model, unlearned, starter])
      verdicts.push(await judge({ model: one, read: [] }, { model: starter, read: [] }, round));
    expect(verdicts.map(({ promoted }) => promoted)).toEqual([true, false, false]);
  });

  test('is refused if it has lost them', async () => {
    const given = new GivenEncoder(encoder, en);
    const taught = [model.spec.properties.findIndex(({ id }) => id === PAINTS)];
    const outputBias = model.weights.outputBias.map((bias, row) => (taught.includes(row) ? bias : -20));
    const forgetful = { ...model, weights: { ...model.weights, outputBias } };
    const round = { sample: pages, given, targets: new Targets(pages) };
    const [own, serving] = await readHeldOut(round, [forgetful, starter], 1, new Random(1));
    const verdict = await judge(own, serving, round, await repertoireOf(starter, taught, given));
    expect(verdict.score.triples).toBeGreaterThan(verdict.servingScore.triples);
    expect([verdict.kept < 0.5, verdict.promoted]).toEqual([true, false]);
  });
});

test("a round on a tuned property of articles' subjects leaves that of other things, and the pair scorer, alone", async () => {
  const born = pages.map((page) => {
    const value = page.things.findIndex(
      ({ mentions }, n) => n !== page.subject && mentions[0].sentence === 0,
    );
    const label = {
      subject: page.subject,
      property: 'P19',
      value,
      mains: [0],
      qualifiers: [],
      statedRoles: [],
    };
    return { ...page, labels: [label] };
  });
  const { model } = (await round({ steps: 6 }, {}, born))!;
  expect(model.weights.scorer).toEqual(starter.weights.scorer);

  const { fields, items } = unseen[0];
  const page = {
    fields: { ...fields, text: `${fields.text}\n\n== Family ==\n[[Ivar Dahl]] was born in [[Oslo]].` },
    items,
  };
  const [before, after] = [await readWith(starter, page), await readWith(model, page)];
  const isTaught = ({ subject }, { document }) =>
    scopeOf(document, document.things.get(subject).mentions) === 'subject';
  const untaught = (reading) => reading.document.candidates.filter((one) => !isTaught(one, reading));
  expect(untaught(after)).toEqual(untaught(before));
  expect(after.document.candidates.some(({ extracted }) => extracted?.correction)).toBe(true);
  const ofIvar = ({ facts }) => facts.filter(({ subject }) => subject.label === 'Ivar Dahl');
  expect(ofIvar(before)).toContainEqual(expect.objectContaining({ property: 'P19' }));
  expect(ofIvar(after)).toEqual(ofIvar(before));
});

test.for(['stream', 'paper'])(
  'a round afresh in the %s profile gives a model of its own properties alone',
  async (profile) => {
    const { model, report } = (await round(
      { profile, steps: 1, filter: 'none' },
      { afresh: true },
      pages.slice(0, 8),
    ))!;
    expect([report.promoted, model.spec.profile, model.spec.properties.map(({ id }) => id)]).toEqual([
      true,
      profile,
      [PAINTS],
    ]);
    const { document, facts } = await readWith(model, painter(1));
    expect(facts).toContainEqual(
      expect.objectContaining({
        property: PAINTS,
        value: expect.objectContaining({ id: painter(1).painted.id }),
      }),
    );
    expect(document.candidates.some(({ extracted }) => extracted?.correction)).toBe(true);
  },
);

test('a round on too few pages gives no model', async () => {
  expect(await round({}, {}, pages.slice(0, 2))).toBeUndefined();
});
