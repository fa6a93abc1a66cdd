import { beforeAll, expect, test } from 'vitest';
import { startBackend } from '../../connectors/tensors/backend.js';
import { fewRelInstances } from '../../src/evaluate/benchmarks/fewrel.js';
import { evaluateFlippedLabels } from '../../src/evaluate/benchmarks/flipped-labels.js';
import { evaluateGoogleRe } from '../../src/evaluate/benchmarks/google-re.js';
import { evaluateLabelledGroups } from '../../src/evaluate/benchmarks/labelled-groups.js';
import { runTrial } from '../../src/evaluate/run-trial.js';
import { labelPage, unlabelledPage } from '../../src/label/label-page.js';
import { range } from '../../src/core/lists.js';
import { linked, readCapitals } from './documents.js';

beforeAll(() => startBackend('wasm'));

const evaluation = {
  run: async (_, trial) => runTrial(trial),
  profile: 'small' as const,
  seeds: [0],
  dev: false,
};
const rowsBy = (key: string, { rows }) =>
  Object.fromEntries(
    rows.map((row) => [
      key
        .split(' ')
        .map((name) => row[name])
        .join(' '),
      row,
    ]),
  );

test('the SDE and small losses find flipped labels, and lots do not', async () => {
  const sentences = (verb: string) =>
    range(130).map((i) => ({
      tokens: [`A${i}`, verb, `B${i % 7}`],
      h: [`a${i}`, `Q${verb}${i}`, [[0]]],
      t: [`b${i % 7}`, `Q${i % 7}`, [[2]]],
    }));
  const instances = fewRelInstances({
    json: { P1: sentences('built'), P2: sentences('sold'), P3: sentences('met') },
    where: 'test',
  });
  const rows = rowsBy(
    'flipped filter',
    await evaluateFlippedLabels(instances, { ...evaluation, epochs: 3 }, [0.2]),
  );
  for (const filter of ['small-loss', 'sde'])
    expect(rows[`20% ${filter}`].AUC.mean, filter).toBeGreaterThan(0.9);
  expect(rows['20% random'].AUC.mean).toBeCloseTo(0.5, 0.7);
  expect(rows['20% small-loss']['precision of drops'].mean).toBeGreaterThan(0.8);
  expect(rows['20% small-loss'].dropped.mean).toBeCloseTo(0.2, 1);
  expect(rows['0% sde']).toMatchObject({ dropped: { mean: 0 }, F1: { mean: 100 } });
});

test('a fact whose sentence reads like the negatives is doubted, and no vote reaches a model', async () => {
  const facts = (isRight: (i: number) => boolean) =>
    range(90).map((i) => {
      const [right, other] = [1800 + i, 1900 + i];
      const [born, wed] = i % 6 ? [right, other] : [other, right];
      const evidences = [
        { url: 'http://example.org/wiki/Ek', snippet: `Ek was born in ${born}. Ek married in ${wed}.` },
      ];
      return {
        json: {
          pred: '/born',
          sub: `/m/${i}`,
          obj: String(right),
          evidences,
          judgments: [{ judgment: isRight(i) ? 'yes' : 'no' }],
        },
        where: 'test',
      };
    });
  const { rows } = await evaluateGoogleRe(
    facts((i) => i % 6 > 0),
    { ...evaluation, epochs: 3 },
    readCapitals,
  );
  expect(rowsBy('filter', { rows }).sde.AUC.mean).toBeGreaterThan(0.9);

  const inputs = new Set<string>();
  const record = async (_, { train }) => (inputs.add(JSON.stringify(train)), { keep: [], dropped: [] });
  for (const isRight of [(i: number) => i < 9, () => true])
    await evaluateGoogleRe(facts(isRight), { ...evaluation, run: record }, readCapitals);
  expect(inputs.size).toBe(1);
});

test("each of Table 4's models learns which relation a group states", async () => {
  const pageOf = async (i: number) => {
    const [verb, property] = i % 2 ? ['was born', 'P19'] : ['died', 'P20'];
    const title = `Holm ${i}`;
    const document = await linked([`{>^0 She} ${verb} in {l Dale}.`, 'That was in {t 1901}.'], [], title);
    const page = unlabelledPage(document, title);
    const { value } = page.things.find(({ kind }) => kind === 'place');
    return labelPage(
      page,
      page.things.map((_, thing) => (thing === page.subject ? [{ property, value, qualifiers: [] }] : [])),
    );
  };
  const pages = await Promise.all(range(160).map(pageOf));
  const { rows } = await evaluateLabelledGroups(pages, { ...evaluation, epochs: 5 });
  expect(rows).toHaveLength(6);
  for (const { model, accuracy } of rows) expect(accuracy.mean, model).toBeGreaterThan(90);
});
