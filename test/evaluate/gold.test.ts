import { expect, test } from 'vitest';
import { Gold } from '../../src/evaluate/gold.js';
import { GoldScores } from '../../src/evaluate/gold-scores.js';
import { day, ref, statement, year } from '../support/pages.js';

const subject = { id: 'Q1', label: 'Runa Holm' };
const gold = new Gold(
  [
    statement('P69', ref('Q2'), { P582: day(1907, 6, 1) }),
    statement('p69', { type: 'entity', label: 'fen college' }),
    statement('P569', day(1880, 3, 4)),
  ].map((fact, i) => ({ json: { subject, ...fact }, where: `line ${i}` })),
);

function scores(isComplete: boolean) {
  const scores = new GoldScores(gold, isComplete);
  const found = [
    [statement('P69', ref('Q2'), { P582: year(1907), P512: ref('Q8') }), 0.95],
    [statement('P69', ref('Q2'), { P582: year(1909) }), 0.6],
    [statement('P69', { type: 'entity', id: 'Q3', label: 'Fen College' }), 0.85],
    [statement('P69', ref('Q4')), 0.55],
    [statement('P19', ref('Q5')), 0.95],
  ] as const;
  for (const [fact, confidence] of found) scores.add({ subject, ...fact, evidence: [{ confidence }] });
  return scores;
}

const totals = ({ accuracy }: GoldScores) =>
  accuracy.rows.slice(-3).map(({ precision, recall }) => [precision.mean, recall.mean]);

test('a triple counts once, by id or name, and is judged only where the gold has its property', () => {
  expect(totals(scores(false))).toEqual([
    [2 / 3, 2 / 3],
    [1, 1 / 3],
    [1 / 2, 1],
  ]);
  expect(scores(false).reliability.calibrationError).toBeCloseTo((0.05 + 0.15 + 0.55) / 3);
});

test('a complete gold judges everything', () => {
  expect(totals(scores(true))).toEqual([
    [2 / 4, 2 / 3],
    [1 / 2, 1 / 3],
    [1 / 3, 1],
  ]);
});

test('a wrong line of the gold is named', () => {
  expect(
    () => new Gold([{ json: { subject: {}, ...statement('P1', ref('Q2')) }, where: 'gold line 3' }]),
  ).toThrow('gold line 3 is not a fact: subject: it needs an id or a label');
});

test('a wrong name counts against a gold of names, whose subject may go by its label alone', () => {
  const named = (label: string) => ({ type: 'entity', id: `local:t:1:${label}`, label }) as const;
  const lines = [
    { subject, ...statement('P19', named('Kano')) },
    { subject: { label: 'Runa Holm' }, ...statement('P69', named('Yale')) },
  ];
  const scores = new GoldScores(new Gold(lines.map((json) => ({ json, where: '' }))), false);
  for (const fact of [statement('P19', named('Enugu')), statement('P69', named('Yale'))])
    scores.add({ subject, ...fact, evidence: [{ confidence: 0.95 }] });
  expect(scores.accuracy.rows.at(-3)).toMatchObject({ precision: { mean: 0.5 }, recall: { mean: 0.5 } });
});
