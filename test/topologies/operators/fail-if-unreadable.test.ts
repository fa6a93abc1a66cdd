import { test } from 'vitest';
import { failIfUnreadable } from '../../../topologies/operators/fail-if-unreadable.js';
import { cold, expectMarbles, FAILURE, followsItsSource } from '../../support/marbles.js';

followsItsSource(() => failIfUnreadable);

test('fails at the end, with the first input that broke off', () => {
  const values = {
    u: { type: 'unreadable', error: FAILURE },
    v: { type: 'unreadable', error: new Error('second') },
    a: { type: 'ingested' },
  };
  return expectMarbles(cold('-u-v-a-|', values).pipe(failIfUnreadable), '-u-v-a-#', values);
});
