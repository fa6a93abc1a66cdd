import { expect, test } from 'vitest';
import { Tokenizer } from '../../src/encode/tokenizer.js';
import { readProse } from '../../src/parse/prose.js';
import { rowsOf } from '../../tools/starter/articles/rows.js';
import { select } from '../../tools/starter/articles/selection.js';
import { splitOf } from '../../tools/starter/articles/split.js';

const item = (id, label) => ({ id, label, aliases: [], statements: [] });
const entity = (id) => ({ type: 'entity', id });
const year = (n) => ({ type: 'time', time: `+${n}-00-00T00:00:00Z`, precision: 9 });
const ITEMS = [
  item('Q2', 'Lunsby'),
  item('Q3', 'Varn Assembly'),
  item('Q4', 'Ivar Ness'),
  item('Q6', 'Orrby'),
];
const STATEMENTS = [
  { property: 'P19', value: entity('Q2'), qualifiers: [] },
  {
    property: 'P39',
    value: entity('Q3'),
    qualifiers: [
      { property: 'P580', value: year(1901) },
      { property: 'P1365', value: entity('Q4') },
    ],
  },
];

const rowsFor = (text) =>
  rowsOf(
    {
      title: 'Runa Holm (politician)',
      sentences: readProse({ format: 'wikitext', text }).sentences,
      subject: {
        ...item('Q1', 'Runa Holm'),
        statements: [{ property: 'P31', value: entity('Q5'), qualifiers: [] }],
      },
      statements: STATEMENTS,
      linked: new Map([...ITEMS.map((one) => [one.label, one]), ['Lunsby (town)', item('Q9', 'Lunsby')]]),
      values: new Map(ITEMS.slice(0, 3).map((one) => [one.id, one])),
    },
    new Tokenizer(['[UNK]']),
  );

const written = ({ text, mentions }, thing) => {
  const { start, end } = mentions.find((mention) => mention.thing === thing);
  return [...text].slice(start, end).join('');
};
const labels = (row) =>
  row.facts.map(({ property, value, isStated, qualifiers }) =>
    [
      `${isStated ? '' : '?'}${property} ${written(row, value)}`,
      ...qualifiers.map(([role, thing]) => `${role} ${written(row, thing)}`),
    ].join(', '),
  );

const PAGE = `'''Runa Holm''' (𝔸) has served in the [[Varn Assembly|Assembly]] since 1901. She likes [[Lunsby]].
== Life ==
Holm was born in [[Lunsby (town)|the old town]].
== Elections ==
She defeated the incumbent, [[Ivar Ness]].
== Views ==
In 1901 the Varn Assembly debated a road from [[Orrby]] to Lunsby Harbour.`;

test('a fact is taught where its value is worded as it, and is unknown where the value is only mentioned', () => {
  expect(rowsFor(PAGE).map(labels)).toEqual([
    ['?P19 Lunsby', 'P39 Assembly, P580 1901'],
    ['P19 the old town'],
    ['P1365 Ivar Ness'],
    ['?P39 Varn Assembly'],
  ]);
});

test('a window has the bare title, and judges only the roles that its statement has', () => {
  const [lead] = rowsFor(PAGE);
  expect(lead.title).toBe('Runa Holm');
  expect(lead.facts.find(({ isStated }) => isStated).roles).toEqual(['P580', 'P1365']);
});

test('a candidacy does not teach the office', () => {
  const [row] = rowsFor('Runa Holm is a baker. In 1899 she ran for a seat in the [[Varn Assembly]].');
  expect(labels(row)).toEqual(['?P39 Varn Assembly']);
  expect(row.properties.P39).toBe(false);
});

test('windows that state nothing are selected only while there is room', () => {
  const sections = (pieces) => select(rowsFor(PAGE), pieces).map(({ section }) => section);
  expect(sections(0)).toEqual(['', 'Life', 'Elections']);
  expect(sections(1000)).toEqual(['', 'Life', 'Elections', 'Views']);
});

test('a fifth of pages are left out, and a tenth are held out', () => {
  const splits = Array.from({ length: 5000 }, (_, n) => splitOf(`Page ${n}`));
  const share = (split) => splits.filter((one) => one === split).length / splits.length;
  expect(share('left-out')).toBeCloseTo(0.2, 1);
  expect(share('held-out')).toBeCloseTo(0.1, 1);
});
