import { defer, exhaustMap, ignoreElements, interval, merge, Subject, takeUntil, tap } from 'rxjs';
import type { MonoTypeOperatorFunction, Observable } from 'rxjs';
import { sequence } from './sequence.js';

/** Merges `background` into a stream, for as long as that stream runs. */
export function alongside<T>(background: Observable<T>): MonoTypeOperatorFunction<T> {
  return (stream) =>
    defer(() => {
      const ended = new Subject<void>();
      return merge(background.pipe(takeUntil(ended)), stream.pipe(tap({ complete: () => ended.next() })));
    });
}

/** Runs a task at intervals beside a stream, never two at once. Its outages are left to the stream to report. */
export function periodically<T>(ms: number, task: () => unknown): MonoTypeOperatorFunction<T> {
  const runs = interval(ms).pipe(exhaustMap(() => sequence([task])));
  return alongside<T>(runs.pipe(ignoreElements()));
}
