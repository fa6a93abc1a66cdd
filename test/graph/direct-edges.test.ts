import { expect, test } from 'vitest';
import { UNKNOWN_END } from '../../src/core/time.js';
import { dateBounds } from '../../src/graph/date-bounds.js';
import { edgeType, termsOf } from '../../src/graph/direct-edges.js';
import { year } from '../connectors/graph/writes.js';
import { day } from '../support/pages.js';

test.each([
  ['educated at', 'EDUCATED_AT'],
  ['director / manager', 'DIRECTOR_MANAGER'],
  ['propriété de', 'PROPRIETE_DE'],
  ['same as', 'HAS_SAME_AS'],
  ['владелец', 'OWNER'],
])('the relation "%s" is the type %s', (label, type) => {
  expect(edgeType('owner', label)).toBe(type);
});

test('relations with no Latin letter have types of their own', () => {
  const types = ['владелец', '所有者'].map((name) => edgeType(name, name));
  expect(types.join()).toMatch(/^(RELATION_[0-9A-F]{8}),(?!\1)RELATION_[0-9A-F]{8}$/);
});

function terms(...facts) {
  const readings = facts.map(({ writtenOn = null, ...dates }, n) => ({
    ...dateBounds(Object.entries(dates).map(([property, value]) => ({ property, value }) as never)),
    ...{ id: String(n), confidence: 1, ended: 'P582' in dates, writtenOn },
  }));
  expect(termsOf(readings.toReversed())).toEqual(termsOf(readings));
  return termsOf(readings).map(({ since, until, ended, asOf }) => [since, until, ended, asOf]);
}

test('facts with fewer and more dates are one term, which has the most precise', () => {
  const facts = [
    {},
    { P580: year(2006) },
    { P582: year(2010) },
    { P580: day(2006, 5, 1), P582: day(2010, 5, 11) },
  ];
  expect(terms(...facts)).toEqual([['2006-05-01', '2010-05-11', true, '2010-05-11']]);
});

test('a second term stays open, though the first has ended', () => {
  const second = ['2014-01-01', null, false, '2014-12-31'];
  expect(terms({ P580: year(2006) }, { P582: year(2010) }, { P580: year(2014) })).toEqual([
    ['2006-01-01', '2010-12-31', true, '2010-12-31'],
    second,
  ]);
  const former = { P582: UNKNOWN_END.value, writtenOn: '2012-01-01' };
  expect(terms(former, { P580: year(2014) })).toEqual([[null, null, true, null], second]);
});

test("a document's date counts only for a fact that has no date of its own", () => {
  expect(terms({ P580: year(2010), writtenOn: '2024-01-09' })[0]![3]).toBe('2010-12-31');
  expect(terms({ P580: year(2010) }, { writtenOn: '2024-01-09' })).toEqual([
    ['2010-01-01', null, false, '2024-01-09'],
  ]);
});
