import { expect, test } from 'vitest';
import type { ModelSpec } from '../../schemas/model.js';
import { evaluateDocRed } from '../../src/evaluate/benchmarks/docred.js';
import { evaluateHyperRed } from '../../src/evaluate/benchmarks/hyperred.js';
import { Funnel } from '../../src/evaluate/funnel.js';
import { Gold } from '../../src/evaluate/gold.js';
import { range } from '../../src/core/lists.js';
import { blankSpec } from '../../src/core/model/profiles.js';
import { findFacts } from '../../src/decode/find-facts.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/core/ports/knowledge-base.js';
import { linked } from './documents.js';

const property = (id, label, value) => ({
  ...{ id, label, subject: ['person'], value: [value] },
  ...{ singleValued: false, taught: [], roles: [] },
});
const spec = {
  ...blankSpec('stream', ''),
  properties: [
    property('P19', 'place of birth', 'place'),
    property('P20', 'place of death', 'place'),
    property('P108', 'employer', 'organization'),
    property('P551', 'residence', 'place'),
  ],
  roles: [
    { id: 'P580', label: 'start time', value: ['time'], isString: false },
    { id: 'P1545', label: 'series ordinal', value: ['quantity'], isString: true },
  ],
} as ModelSpec;

const decode = (document) => findFacts(document, spec, EMPTY_KNOWLEDGE_BASE);
const located = (json) => ({ json, where: 'test' });
const counts = ({ rows }) =>
  rows.map(({ facts, marked, found, F1 }) => [facts, marked, found, Math.round(F1.mean)]);

test("HyperRED's facts are matched by their spans, and only those with a qualifier are judged", async () => {
  const tokens = 'Holm of Fen was the 3rd to join Dale Mills , in 1901 or 1902 .'.split(' ');
  const qualifiers = [
    [5, 5, '[k]series ordinal'],
    [14, 14, '[k]start time'],
  ];
  const relations = [
    [0, 0, 8, 9, '[r]employer', qualifiers],
    [0, 0, 2, 2, '[r]residence', qualifiers.slice(1)],
  ];
  const lines = range(10).map(() => located({ sentences: [tokens], relations: [relations] }));
  const read = () =>
    linked(
      ['{p Holm} of {l Fen} was the {n 3rd} to join {o Dale Mills}, in {t 1901} or {t 1902}.'],
      [
        [0, 'P108', 3, 4, ['P1545', 2, 4], ['P580', 4, 4]],
        [0, 'P551', 1, 4],
      ],
    );
  expect(counts(await evaluateHyperRed(lines, { read, decode, dev: false }))).toEqual([
    ['Qualified', 3, 2, 40],
    ['Triples', 2, 1, 67],
  ]);
});

test("Re-DocRED's facts are counted within and across sentences, on the part that was asked for", async () => {
  const mention = (sent_id: number, at: number) => [{ sent_id, pos: [at, at + 1] }];
  const documents = range(10).map((i) => ({
    title: `Page ${i + 1}`,
    sents: ['Holm came from Dale .'.split(' '), 'She died at Fen .'.split(' ')],
    vertexSet: [mention(0, 0), mention(0, 3), mention(1, 3)],
    labels: [
      { h: 0, r: 'P19', t: 1 },
      { h: 0, r: 'P20', t: 2 },
    ],
  }));
  const files = { train: located(documents), test: located(documents) };
  const titles = [];
  const read = ({ page }) => {
    titles.push(page.title);
    return linked(
      ['{p Holm} came from {l Dale}.', '{>^0 She} died at {l Fen}.'],
      [
        [0, 'P19', 1, 4],
        [2, 'P20', 3, 4],
        [0, 'P20', 1, 4],
        [0, 'P551', 1, 4],
      ],
    );
  };
  expect(counts(await evaluateDocRed(files, { read, decode, dev: true }))).toEqual([
    ['All', 2, 3, 80],
    ['Within a sentence', 1, 2, 67],
    ['Across sentences', 1, 1, 100],
  ]);
  await evaluateDocRed(files, { read, decode, dev: false });
  expect(titles).toEqual([6, 7, 8, 9, 10].map((number) => `Page ${number}`));
});

test('the funnel loses each gold triple at its own stage', async () => {
  const places = ['Unsaid', 'Dale', 'Fen', 'Istrel', 'Lunsby', 'Velmark'];
  const gold = new Gold(
    places.map((label) =>
      located({ subject: { label: 'Holm' }, property: 'P551', value: { type: 'entity', label } }),
    ),
  );
  const document = await linked(
    ['{p Holm} lived in {l Dale}, {l Fen}, {l Istrel}, {l Lunsby} and {l Velmark}.'],
    [
      [0, 'P551', 2, -2],
      [0, 'P551', 3, -2],
      [0, 'P551', 4, 4],
      [0, 'P551', 5, 4],
    ],
  );
  document.candidates[1].extracted = { correction: -5, sentences: [0] };
  const funnel = new Funnel(gold, spec);
  funnel.add(document, (await decode(document)).slice(1));
  expect(funnel.report.rows.map(({ triples }) => triples)).toEqual([5, 4, 3, 2, 1]);
});
