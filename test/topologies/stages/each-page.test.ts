import { concatMap, identity, map, timer } from 'rxjs';
import { expect, test } from 'vitest';
import { eachPage } from '../../../topologies/stages/each-page.js';
import { cold, expectMarbles, followsItsSource } from '../../support/marbles.js';

followsItsSource(() => eachPage(identity));

test('emits what is done each second, in order, and nothing for an idle second', () => {
  const slowly = concatMap((ms: number) => timer(ms).pipe(map(() => ms)));
  return expectMarbles(
    cold('(a|)', { a: [20, 10, 2498, 30] }).pipe(eachPage(slowly)),
    '1000ms a 1499ms (b|)',
    { a: [20, 10], b: [2498, 30] },
  );
});

test('has sixteen pages in hand at most', async () => {
  const work = cold('-');
  await expectMarbles(cold('(a|)', { a: Array(64).fill(0) }).pipe(eachPage(() => work)), '-');
  expect(work.subscriptions).toHaveLength(16);
});
