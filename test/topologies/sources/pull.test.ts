import { map } from 'rxjs';
import { expect, test, vi } from 'vitest';
import { OutageError } from '../../../src/core/ports/errors.js';
import { pull, pullFrom } from '../../../topologies/sources/pull.js';
import { cold, expectMarbles, failing, outage } from '../../support/marbles.js';

const down = new OutageError('down');
const reading = (...items: string[]) => vi.fn(async () => items.shift());
const echo = (item: string) => [cold(`-${item}-|`)];
const values = { a: 'a', b: 'b', o: outage(500) };

test('reads the next item only when the last is done with', () =>
  expectMarbles(pull(reading('a', 'b'), echo), '-a--b-|'));

test('ends at once on an empty source', () => expectMarbles(pull(reading(), echo), '|'));

test('reads no further after an error', async () => {
  const read = reading('a', 'b');
  await expectMarbles(
    pull(read, () => [cold('--#')]),
    '--#',
  );
  expect(read).toHaveBeenCalledOnce();
});

test('stops an endless source when the subscriber leaves', async () => {
  const work = cold('-x-|');
  await expectMarbles(
    pull(
      async () => 'x',
      () => [work],
    ),
    '-x--x!',
  );
  expect(work.subscriptions).toEqual([
    [0, 3],
    [3, 5],
  ]);
});

test('repeats a read that met an outage', () =>
  expectMarbles(pull(reading('a').mockRejectedValueOnce(down), echo), 'o 500ms a-|', values));

test('keeps the item whose step met an outage', () => {
  const work = failing(down);
  return expectMarbles(
    pull(reading('a', 'b'), (item) => [work.pipe(map(() => item))]),
    '-o 500ms a(b|)',
    values,
  );
});

test('opens an iterator again after its outage, and closes it when the subscriber leaves', async () => {
  const [items, closed] = [['a', down, 'b', 'c'], vi.fn()];
  async function* rest() {
    try {
      for (let item; (item = items.shift()); yield item) if (item === down) throw item;
    } finally {
      closed();
    }
  }
  await expectMarbles(pullFrom(rest, echo), '-a-o 500ms b!', values);
  expect([items, closed.mock.calls.length]).toEqual([['c'], 2]);
});
