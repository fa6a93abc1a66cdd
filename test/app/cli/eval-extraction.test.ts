import { expect, test } from 'vitest';
import { range } from '../../../src/core/lists.js';
import { factstream, linesOf, parseFacts, SAMPLE } from '../../support/cli.js';
import { scratchFile } from '../../support/scratch.js';

const jsonLines = (records: unknown[]) => records.map((record) => JSON.stringify(record)).join('\n');
const f1Of = async (args: string[]) => {
  const { rows } = JSON.parse(await factstream(['eval', ...args, '--model', 'starter', '--json']));
  return Object.fromEntries(rows.map(({ facts, F1 }) => [facts, F1.mean]));
};

test('eval facts scores a model on a gold, and says where facts are lost', async () => {
  const [pages, model] = [
    scratchFile('pages.jsonl', linesOf(SAMPLE.revisions).slice(0, 3).join('\n')),
    ['--wikidata', SAMPLE.wikidata, '--model', 'starter'],
  ];
  const facts = parseFacts(await factstream(['extract', pages, ...model]));
  const triples = new Map(
    facts.map((fact) => [JSON.stringify([fact.subject.id, fact.property, fact.value]), fact]),
  );
  const [first, ...others] = triples.values();
  const unmentioned = { ...first, value: { type: 'entity', id: 'Q404' }, qualifiers: [] };
  const gold = scratchFile('gold.jsonl', jsonLines([unmentioned, ...others]));
  const { accuracy, funnel } = JSON.parse(
    await factstream(['eval', 'facts', gold, pages, '--complete', '--json', ...model]),
  );
  const share = { mean: others.length / (others.length + 1) };
  expect(accuracy.rows.find(({ facts }) => facts === 'Triples')).toMatchObject({
    precision: share,
    recall: share,
  });
  expect(funnel.rows.at(-1)).toMatchObject({ stage: 'Decoding', triples: others.length });
}, 400_000);

test("eval hyperred scores the starter's qualified facts", async () => {
  const line = {
    sentences: ['Runa Holm played for Dale Rovers from 1981 to 1987 .'.split(' ')],
    relations: [
      [
        [
          0,
          1,
          4,
          5,
          '[r]member of sports team',
          [
            [7, 7, '[k]start time'],
            [9, 9, '[k]end time'],
          ],
        ],
      ],
    ],
  };
  const file = scratchFile('sentences.jsonl', jsonLines(range(10).map(() => line)));
  expect(await f1Of(['hyperred', file])).toEqual({ Qualified: 100, Triples: 100 });
});

test("eval docred scores the starter's facts within and across sentences", async () => {
  const mention = (sent_id: number, ...pos: number[]) => [{ sent_id, pos }];
  const document = {
    title: 'Runa Holm',
    sents: ['Runa Holm was born in Bergen .'.split(' '), 'She died in Oslo .'.split(' ')],
    vertexSet: [mention(0, 0, 2), mention(0, 5, 6), mention(1, 3, 4)],
    labels: [
      { h: 0, r: 'P19', t: 1 },
      { h: 0, r: 'P20', t: 2 },
    ],
  };
  const file = scratchFile('documents.json', JSON.stringify(range(10).map(() => document)));
  expect(await f1Of(['docred', file, file, '--dev'])).toEqual({
    All: 100,
    'Within a sentence': 100,
    'Across sentences': 100,
  });
});
