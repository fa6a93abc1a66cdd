import { expect, test } from 'vitest';
import { OutageError } from '../../../src/core/ports/errors.js';
import { alongside, periodically } from '../../../topologies/operators/alongside.js';
import { cold, expectMarbles, FAILURE, followsItsSource, takes } from '../../support/marbles.js';

followsItsSource(() => periodically(1, () => {}));

test('the background is merged in, and ends with the stream', async () => {
  const background = cold('--b---b');
  await expectMarbles(cold('-a--|').pipe(alongside(background)), '-ab-|');
  expect(background.subscriptions).toEqual([[0, 4]]);
});

test('a periodic task never overlaps itself', async () => {
  const task = takes(3);
  await expectMarbles(cold('-a-------|').pipe(periodically(2, task)), '-a-------|');
  expect(task).toHaveBeenCalledTimes(2);
});

test('its outage is not reported, and another error fails the stream', () => {
  const task = takes(0).mockRejectedValueOnce(new OutageError('down')).mockRejectedValueOnce(FAILURE);
  return expectMarbles(cold('-').pipe(periodically(100, task)), '600ms #');
});
