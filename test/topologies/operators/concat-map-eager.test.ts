import { expect, test } from 'vitest';
import { concatMapEager } from '../../../topologies/operators/concat-map-eager.js';
import { cold, expectMarbles, followsItsSource } from '../../support/marbles.js';

followsItsSource(() => concatMapEager(() => [], 2));

test('works on a few at once, each started in a frame of its own, and keeps their order', async () => {
  const work = { a: cold('a-----|'), b: cold('b-|'), c: cold('c-------|') };
  await expectMarbles(cold('(abc|)').pipe(concatMapEager((item) => work[item], 2)), '------(ab)-(c|)');
  expect(Object.values(work).map(({ subscriptions }) => subscriptions)).toEqual([
    [[0, 6]],
    [[1, 3]],
    [[3, 11]],
  ]);
});

test('fails with the first item to fail, and stops the others', async () => {
  const work = { a: cold('a-----|'), b: cold('--#') };
  await expectMarbles(cold('(ab|)').pipe(concatMapEager((item) => work[item], 2)), '---#');
  expect(work.a.subscriptions).toEqual([[0, 3]]);
});
