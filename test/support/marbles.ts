import { dematerialize, materialize, defer, Observable, type OperatorFunction } from 'rxjs';
import { TestScheduler } from 'rxjs/testing';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';

/*
 * RxJS's marble diagrams on vitest's fake clock, since its `TestScheduler` can't wait for promises and ports give
 * those. A frame is a millisecond.
 */
TestScheduler.frameTimeFactor = 1;
const START = Date.parse('2025-01-01');
const now = () => Date.now() - START;
beforeEach(() => void vi.useFakeTimers({ now: START }));
afterEach(() => void vi.useRealTimers());

/** How long a stream is watched after the last frame of its diagram. */
const AFTERMATH_MS = 2000;

/** What `#` stands for, unless `values` has another under that key. */
export const FAILURE = new Error('failure');

type Values = Record<string, unknown>;

function parse(diagram: string, { '#': error = FAILURE, ...values }: Values = {}) {
  const letters = Object.fromEntries([...diagram].map((letter) => [letter, letter]));
  return TestScheduler.parseMarbles(diagram, { ...letters, ...values }, error, false, true);
}

/** Plays the diagram to each subscriber. `subscriptions` has the frames at which each came and went. */
export function cold(diagram: string, values?: Values) {
  const subscriptions: number[][] = [];
  const played = new Observable((subscriber) => {
    const span = [now()];
    subscriptions.push(span);
    const timers = parse(diagram, values).map(({ frame, notification }) =>
      setTimeout(() => subscriber.next(notification), frame),
    );
    return () => {
      span.push(now());
      timers.forEach(clearTimeout);
    };
  });
  return Object.assign(played.pipe(dematerialize()), { subscriptions });
}

/** A letter stands for itself, unless `values` has it. Each value needs at least its letter's fields. `!` is where the subscriber leaves. */
export async function expectMarbles(stream: Observable<unknown>, diagram: string, values?: Values) {
  const expected = parse(diagram.replace('!', '-'), values);
  const leavesAt = diagram.includes('!') ? parse(diagram.replace(/!.*/, '|')).at(-1)!.frame : undefined;
  const seen: unknown[] = [];
  const subscription = stream
    .pipe(materialize())
    .subscribe((notification) => seen.push({ frame: now(), notification }));
  if (leavesAt !== undefined) setTimeout(() => subscription.unsubscribe(), leavesAt);
  await vi.advanceTimersByTimeAsync((leavesAt ?? expected.at(-1)?.frame ?? 0) + AFTERMATH_MS);
  subscription.unsubscribe();
  expect(seen).toMatchObject(expected);
}

/** A port's method that answers after so many frames. */
export const takes = (frames: number, answer: (...given) => unknown = () => undefined) =>
  vi.fn((...given) => new Promise((resolve) => setTimeout(resolve, frames)).then(() => answer(...given)));

/** Work that fails with each error in turn, a frame after it starts, and then gives `x`. */
export const failing = (...errors: Error[]) =>
  defer(() => (errors.length ? cold('-#', { '#': errors.shift() }) : cold('-(x|)')));

export const outage = (waitMs: number) => ({ type: 'outage', message: 'down', waitMs });

/** What holds for every stage: it ends, fails and waits with its source, and lets go of it. */
export function followsItsSource(stage: () => OperatorFunction<never, unknown>) {
  test.each([
    ['an empty source', '--|'],
    ['a failing source', '--#'],
    ['an endless source, until the subscriber leaves', '--!'],
  ])('follows %s', async (_, diagram) => {
    const source = cold(diagram.replace('!', '-'));
    await expectMarbles(source.pipe(stage()), diagram);
    expect(source.subscriptions).toEqual([[0, 2]]);
  });
}
