import { concatMap, defer, delay, from, mergeMap, of, tap, toArray } from 'rxjs';
import type { ObservableInput, OperatorFunction } from 'rxjs';

/**
 * Gives what `concatMap` would, but works on up to `atOnce` items together. Each starts in a turn of the event loop of
 * its own, so that what the last one sent to another process gets through meanwhile. Items and early results wait in
 * memory, so the source must be bounded.
 */
export function concatMapEager<Item, Result>(
  project: (item: Item) => ObservableInput<Result>,
  atOnce: number,
): OperatorFunction<Item, Result> {
  return (items) =>
    defer(() => {
      const early = new Map<number, Result[]>();
      const keep = (index: number) => (results: Result[]) => early.set(index, results);
      let next = 0;
      return items.pipe(
        concatMap((item, index) => (index ? of(item).pipe(delay(0)) : of(item))),
        mergeMap((item, index) => from(project(item)).pipe(toArray(), tap(keep(index))), atOnce),
        concatMap(function* () {
          for (; early.has(next); early.delete(next++)) yield* early.get(next)!;
        }),
      );
    });
}
