import { take, throwError, toArray } from 'rxjs';
import { expect, test, vi } from 'vitest';
import { OutageError } from '../../../src/core/ports/errors.js';
import { retryOutages } from '../../../topologies/operators/retry-outages.js';
import { cold, expectMarbles, failing, followsItsSource, outage } from '../../support/marbles.js';

const down = new OutageError('down');

followsItsSource(() => retryOutages);

test('waits twice as long each time, and reports each wait', () =>
  expectMarbles(retryOutages(failing(down, down)), '-a 500ms b 1000ms (x|)', {
    a: outage(500),
    b: outage(1000),
    x: 'x',
  }));

test('starts from the shortest wait once the work has emitted', () =>
  expectMarbles(retryOutages(cold('-x#', { x: 'x', '#': down })), '-xa 500ms xa!', {
    a: outage(500),
    x: 'x',
  }));

test('never gives up, nor waits over half a minute', async () => {
  const seen = vi.fn();
  retryOutages(throwError(() => down))
    .pipe(take(200), toArray())
    .subscribe(seen);
  await vi.runAllTimersAsync();
  expect(seen.mock.calls[0]![0].at(-1)).toEqual(outage(30_000));
});
