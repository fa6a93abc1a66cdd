import { test } from 'vitest';
import { throttleWhileBusy } from '../../../topologies/operators/throttle-while-busy.js';
import { cold, expectMarbles } from '../../support/marbles.js';

test.each([
  ['adds no time while no revision waits', 0, '-a|'],
  ['leaves waiting revisions nine tenths of the time', 1, '-a 18ms |'],
])('%s', (_, lag, diagram) =>
  expectMarbles(cold('-a|').pipe(throttleWhileBusy({ progress: async () => ({ lag }) })), diagram),
);
