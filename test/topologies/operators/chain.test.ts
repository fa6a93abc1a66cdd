import { map } from 'rxjs';
import { test } from 'vitest';
import { chain } from '../../../topologies/operators/chain.js';
import { cold, expectMarbles } from '../../support/marbles.js';

const asking = chain((ended) => cold('--x--x|').pipe(map(() => (ended() ? 'y' : 'n'))));

test('runs both at once, and tells the second when the first has ended', () =>
  expectMarbles(cold('-a-|').pipe(asking), '-an--y|'));

test('stops the second when the first fails', () => expectMarbles(cold('-a-#').pipe(asking), '-an#'));
