import { describe, expect, test } from 'vitest';
import { groupsOf } from '../../src/pipeline/page-steps.js';
import { claimsOf, factsOf } from '../support/claims.js';
import { analyse, item, ref, statement, year } from '../support/pages.js';

const ITEMS = [
  item('Q1', 'Teo Brask', { statements: [statement('P54', ref('Q2'), { P580: year(1990) })] }),
  item('Q2', 'Dale'),
];
const article = (text: string, title = 'Teo Brask') => analyse({ title, text }, ITEMS);
const valuesIn = async (text: string) =>
  (await claimsOf(await article(text))).map((claim) => claim.replace('Teo Brask: ', '')).join(', ');
const labelled = async (text: string) => groupsOf(await article(text));

describe('negation', () => {
  test.each([
    'He never rowed for [[Dale]].',
    'He did not attend [[Dale]] in 1990.',
    "He didn't join [[Dale]], [[Fen]] or [[Saltby]].",
    'He wasn’t born in [[Dale]], [[Fen]].',
    'He rowed for neither [[Dale]] nor [[Fen]].',
    'Neither Brask nor [[Jo Derr]] rowed for [[Dale]].',
    'Nor did he row for [[Dale]].',
    'He did not, however, join [[Dale]].',
    'He never saw [[Fen]] (a port) or [[Dale]].',
    '[[Dale]] never signed him.',
    'He had no ties to [[Dale]].',
    'At no time did he row for [[Dale]].',
    'He refused to join [[Dale]].',
    'It is not true that he rowed for [[Dale]].',
  ])('%j gives no fact and no label', async (text) => {
    expect([await valuesIn(text), await labelled(text)]).toEqual(['', undefined]);
  });

  test.each([
    ['He rowed not only for [[Dale]] but also for [[Fen]].', 'Dale, Fen'],
    ['He led No. 3 Battery at [[Dale]].', 'Dale, No. 3 Battery'],
    ['He never rowed for [[Fen]], but coached [[Dale]].', 'Dale'],
    ['He never married and lived in [[Dale]].', 'Dale'],
    ['Although he never saw [[Fen]], Brask rowed for [[Dale]].', 'Dale'],
    ['Brask, who was not born in [[Fen]], rowed for [[Dale]].', 'Dale'],
    ['He was born in [[Dale]], not [[Fen]], in 1960.', '1960, Dale'],
    ['He joined [[Dale]] rather than [[Fen]] in 1990.', '1990, Dale'],
    ['He left [[Dale]] without a [[degree]] in 1990.', '1990, Dale'],
    ['He did not join [[Dale]] until 1990.', '1990, Dale'],
    ['He no longer rows for [[Dale]].', 'Dale'],
    ['He sang "I will not go" for [[Dale]].', 'Dale'],
    ['He wrote [[Not Yet]] for [[Dale]].', 'Dale, Not Yet'],
    ['He ran a not-for-profit in [[Dale]].', 'Dale'],
  ])('%j still states %s', async (text, values) => {
    expect(await valuesIn(text)).toBe(values);
  });

  test('a denied date is no qualifier', async () => {
    const rolesIn = async (text: string) =>
      (await labelled(`He rowed for [[Dale]]. ${text}`))?.labels[0]?.roles;
    expect(await rolesIn('He started in 1990.')).toHaveLength(1);
    expect(await rolesIn('He did not start in 1990.')).toEqual([]);
  });

  test('plain text is read alike', async () => {
    const text = 'Teo Brask never rowed for Dale. Neither Brask nor Jo Derr saw Fen. Derr lives in Saltby.';
    expect(await claimsOf(await analyse({ format: 'text', text }, ITEMS))).toEqual(['Jo Derr: Saltby']);
  });
});

describe('attachment', () => {
  const text = 'Jo Derr protested against the [[Fen Weir]] in [[Dale]].';

  test('a place is not that of the object before it, on any page', async () => {
    const pages = [
      await article(text, 'Fen Weir'),
      await article(text, 'Jo Derr'),
      await analyse({ format: 'text', text: text.replace(/[[\]]/g, '') }, ITEMS),
    ];
    for (const page of pages) expect(await claimsOf(page)).not.toContain('Fen Weir: Dale');
    expect(await claimsOf(await article('The Fen Weir in [[Dale]] is old.', 'Fen Weir'))).toEqual([
      'Fen Weir: Dale',
    ]);
  });

  test("a lone pronoun is the page's subject, or nobody", async () => {
    expect(await claimsOf(await article('He later left [[Dale]].'))).toEqual(['Teo Brask: Dale']);
    expect(await claimsOf(await analyse({ text: 'He later left [[Dale]].' }, ITEMS))).toEqual([]);
  });
});

test('a sentence that lost words is still read, but teaches nothing and yields as evidence', async () => {
  const broken = 'He {{odd verb|a}} for [[Dale]].';
  expect([await valuesIn(broken), await labelled(broken)]).toEqual(['Dale', undefined]);
  const [fact] = await factsOf(await article(`${broken} He rowed for Dale.`));
  expect(fact?.evidence).toMatchObject([{ sentences: ['He rowed for Dale.'] }]);
});

test.each([
  ['His father was born in [[Dale]] in 1930.', ''],
  ["Brask's elder sister rowed for [[Dale]].", ''],
  ['His parents had moved to [[Dale]].', ''],
  ['His father, [[Ivo Derr]] (1930–1999), was a teacher in [[Dale]].', 'Ivo Derr'],
  ['His wife is [[Jo Derr]].', 'Jo Derr'],
  ['His mother died in 1970, and he moved to [[Dale]].', 'Dale'],
  ['He and his wife live in [[Dale]].', 'Dale'],
  ['He followed his father to [[Dale]].', 'Dale'],
])('of what %j says of kin, the subject keeps %j', async (text, kept) => {
  expect(await valuesIn(text)).toBe(kept);
});

test.each([
  ['He took a PhD, after a bachelor’s degree.', "Bachelor's degree, Doctor of Philosophy"],
  ['He holds a B.A. in law.', 'Bachelor of Arts'],
  ['He met J.D. Derr.', 'J.D. Derr'],
])('a degree needs no link in %j', async (text, values) => {
  expect(await valuesIn(text)).toBe(values);
});
