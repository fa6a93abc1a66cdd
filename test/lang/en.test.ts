import { expect, test } from 'vitest';
import { en } from '../../src/lang/en/index.js';

const spanOf = (marked: string) =>
  [marked.replace(/[{}]/g, ''), { start: marked.indexOf('{'), end: marked.indexOf('}') - 1 }] as const;

test.each([
  ['She left in {1901}.', '+1901-00-00', undefined],
  ['She left before {4 May 1901}.', '+1901-05-04', 'P1326'],
  ['She left not before {1901}.', '+1901-00-00', 'P1319'],
  ['She left after the year {1901}.', '+1901-00-00', 'P1319'],
  ['Runa Holm (c. {1901}) left.', '+1901-00-00', 'P1480'],
  ['Runa Holm (born {1901} or 1902) left.', '+1901-00-00', 'P1480'],
  ['She left in 1901 or in {1902}.', '+1902-00-00', 'P1480'],
  ['She left on 3 or {4 May 1901}.', '+1901-05-04', 'P1480'],
  ['She left in {April 1901} or May 1902.', '+1901-04-00', 'P1480'],
  ['Runa Holm ({1901}?–1980) left.', '+1901-00-00', 'P1480'],
  ['Did she leave in {1901}?', '+1901-00-00', undefined],
  ['She left in {1901} or was sent away.', '+1901-00-00', undefined],
  ['She left in {1901} or later.', '+1901-00-00', 'P1319'],
  ['She left after c. {1901}.', '+1901-00-00', 'P1319'],
  ['She left not after {1901}.', '+1901-00-00', 'P1326'],
  ['She left between {1899} and 1901.', '+1899-00-00', 'P1319'],
  ['She left between 1899 and {1901}.', '+1901-00-00', 'P1326'],
  ['SHE LEFT ON {3RD SEPT 1901}.', '+1901-09-03', undefined],
  ['She left on {29 February 1901}.', '+1901-02-00', undefined],
  ['In Lunsby {1901} was dry.', '+1901-00-00', undefined],
  ['Thereafter {1901} was forgotten.', '+1901-00-00', undefined],
  ['The siege ended {476} somehow.', '+0476-00-00', undefined],
])('reads the time in "%s"', (marked, time, hedge) => {
  const read = en.timeAt(...spanOf(marked));
  expect([read?.value.time.slice(0, 11), read?.hedge?.property]).toEqual([time, hedge]);
});

test.each([
  ['It paid {$1.5 billion} for it.', '+1500000000'],
  ['He was the {21st} mayor.', '+21'],
  ['He was the {twenty-first} mayor.', '+21'],
  ['He was the {fortieth} mayor.', '+40'],
  ['It has {two hundred and twelve} staff.', '+212'],
  ['It has {three thousand} staff.', '+3000'],
  ['It has {two dozen} staff.', undefined],
  ['It has {20 to 30} staff.', undefined],
  ['It has {several} staff.', undefined],
])('reads the number in "%s"', (marked, amount) => {
  expect(en.quantityAt(...spanOf(marked))?.value.amount).toBe(amount);
});

test.each([
  ['It has fewer than {500} staff.', 'less than'],
  ['It has no more than {500} staff.', 'less than'],
  ['It has {five hundred} or more staff.', 'greater than'],
  ['It has nearly {500} staff.', 'circa'],
  ['It has a turnover {500} times higher.', undefined],
])('reads the hedge in "%s"', (marked, label) => {
  expect(en.quantityAt(...spanOf(marked))?.hedge?.value.label).toBe(label);
});

test('a name is the same in capitals, with stops and with an article', () => {
  expect(new Set(['the Élan Works, Inc.', 'ELAN WORKS INC'].map(en.nameKey))).toEqual(
    new Set(['elan works inc']),
  );
});

test('people and firms have short names', () => {
  expect(en.shortNames('Runa van Holm Jr.', 'person')).toEqual(
    expect.arrayContaining(['holm', 'van holm', 'runa']),
  );
  expect(en.shortNames('Bank of Lunsby Ltd', 'organization')).toEqual(
    expect.arrayContaining(['bank of lunsby', 'bol']),
  );
});
