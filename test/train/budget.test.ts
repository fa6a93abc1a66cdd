import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Budget } from '../../src/train/budget.js';

const MINUTE = 60_000;

beforeEach(() => void vi.useFakeTimers({ toFake: ['performance'] }));
afterEach(() => void vi.useRealTimers());

test.each([
  ['wasm', 0],
  ['cpu', 100],
  ['gpu', 400],
])('on %s the layers take %i steps', (hardware, steps) => {
  expect([...new Budget(1000, hardware).layerSteps(100)]).toHaveLength(steps);
});

test('slow steps end in time, with their learning rate run down', () => {
  const shares = [];
  for (const share of new Budget(1000, 'cpu', 10).layerSteps(100)) {
    shares.push(share);
    vi.advanceTimersByTime(MINUTE);
  }
  expect(shares).toHaveLength(6);
  expect(shares.at(-1)).toBeCloseTo(5 / 5.5);
});

test('encoding ends in time too, but not before there is something to learn from', () => {
  const budget = new Budget(1000, 'cpu', 10);
  expect(budget.encoded(100_000)).toBeCloseTo(0.2);
  vi.advanceTimersByTime(4 * MINUTE);
  expect(budget.encoded(100_000)).toBeGreaterThan(1);
  expect(budget.encoded(10_000)).toBeLessThan(1);
});

test('the decoder has pages until the time is up, and twenty whatever the clock says', () => {
  const budget = new Budget(1000, 'cpu', 10);
  expect(budget.mayReread(5_000_000)).toBe(true);
  vi.advanceTimersByTime(10 * MINUTE);
  expect([budget.mayReread(5_000_000), budget.mayReread(100_000)]).toEqual([false, true]);
});
