import { expect, test } from 'vitest';
import { range } from '../../src/lists.js';
import { factstream, fixedModel, linesOf, parseFacts, SAMPLE } from '../support/cli.js';
import { scratchFile } from '../support/scratch.js';

const jsonLines = (records: unknown[]) => records.map((record) => JSON.stringify(record)).join('\n');
const f1Of = async (args: string[]) => {
  const { rows } = JSON.parse(await factstream(['eval', ...args, '--steps', '12', '--json']));
  return Object.fromEntries(rows.map(({ facts, F1 }) => [facts, F1.mean]));
};
const name = (i: number) => `Holm${'abcdefghij'[i % 10]}`;

test('eval facts scores a model on a gold, and says where facts are lost', async () => {
  const [pages, model] = [
    scratchFile('pages.jsonl', linesOf(SAMPLE.revisions).slice(0, 3).join('\n')),
    await fixedModel(),
  ];
  const [first, ...others] = parseFacts(await factstream(['extract', pages, ...model]));
  const unmentioned = { ...first, value: { type: 'entity', id: 'Q404' }, qualifiers: [] };
  const gold = scratchFile('gold.jsonl', jsonLines([unmentioned, ...others]));
  const { accuracy, funnel } = JSON.parse(
    await factstream(['eval', 'facts', gold, pages, '--json', ...model]),
  );
  const share = { mean: others.length / (others.length + 1) };
  expect(accuracy.rows.find(({ facts }) => facts === 'Triples')).toMatchObject({
    precision: share,
    recall: share,
  });
  expect(funnel.rows.map(({ triples }) => triples)).toEqual(range(5).map(() => others.length));
}, 400_000);

test('eval hyperred learns qualified facts, with spans given and found', async () => {
  const lines = range(200).map((i) => ({
    sentences: [['Runa', name(i), i % 2 ? 'joined' : 'left', 'Dale', 'Rovers', 'in', String(1800 + i), '.']],
    relations: [[[0, 1, 3, 4, '[r]member of', [[6, 6, i % 2 ? '[k]start time' : '[k]end time']]]]],
  }));
  expect(await f1Of(['hyperred', scratchFile('sentences.jsonl', jsonLines(lines))])).toMatchObject({
    'Qualified, spans given': 100,
    'Qualified, spans found': 100,
  });
});

test('eval docred finds facts within and across sentences', async () => {
  const mention = (sent_id: number, at: number, type: string) => [{ sent_id, pos: [at, at + 1], type }];
  const documents = (from: number, count: number) =>
    range(count).map((i) => ({
      title: `Page ${from + i}`,
      sents: [
        [name(i), 'came', 'from', 'Dale', '.'],
        ['She', 'died', 'at', 'Fen', '.'],
      ],
      vertexSet: [mention(0, 0, 'PER'), mention(0, 3, 'LOC'), mention(1, 3, 'LOC')],
      labels: [
        { h: 0, r: 'P19', t: 1 },
        { h: 0, r: 'P20', t: 2 },
      ],
    }));
  const file = (name: string, json: unknown) => scratchFile(name, JSON.stringify(json));
  const scores = await f1Of([
    'docred',
    file('train.json', documents(0, 150)),
    file('test.json', documents(150, 9)),
    '--dev',
  ]);
  expect(Math.min(scores['Within a sentence'], scores['Across sentences'])).toBeGreaterThan(80);
});
