import { expect, test } from 'vitest';
import { OutageError } from '../../../src/core/ports/errors.js';
import { deferSequence, sequence } from '../../../topologies/operators/sequence.js';
import { cold, expectMarbles, failing, FAILURE, outage, takes } from '../../support/marbles.js';

const down = new OutageError('down');

test('runs streams and effects in turn, and an effect emits nothing', () =>
  expectMarbles(sequence([cold('-a|'), takes(3, () => 'ignored'), cold('-b|')]), '-a----b|'));

test('repeats only the step that met an outage', async () => {
  const [work, commit] = [cold('-a|'), takes(1).mockRejectedValueOnce(down)];
  await expectMarbles(sequence([work, commit]), '-ao 500ms |', { a: 'a', o: outage(500) });
  expect([work.subscriptions.length, commit.mock.calls.length]).toEqual([1, 2]);
});

test.each([
  ['fails', failing(FAILURE), '-#'],
  ['is stopped', cold('---|'), '-!'],
  ['is in an outage', failing(down), '-o!'],
])('never commits after a step that %s', async (_, work, diagram) => {
  const commit = takes(1);
  await expectMarbles(sequence([work, commit]), diagram, { o: outage(500) });
  expect(commit).not.toHaveBeenCalled();
});

test('a deferred one plans again after an outage of the plan, but not after one of its steps', async () => {
  const plan = takes(1, () => [failing(down)]).mockRejectedValueOnce(down);
  await expectMarbles(deferSequence(plan), 'o 501ms o 500ms (x|)', { o: outage(500), x: 'x' });
  expect(plan).toHaveBeenCalledTimes(2);
});
