import { concatMap, defer, delay, mergeMap, of, type OperatorFunction } from 'rxjs';

/**
 * Works on some items at once, and gives the results in the items' order. Each starts in a turn of the event loop of
 * its own, so that what the last one sent to another process gets through meanwhile.
 */
export function overlapping<Item, Result>(
  atOnce: number,
  work: (item: Item) => Promise<Result>,
): OperatorFunction<Item, Result> {
  return (items) =>
    defer(() => {
      const early = new Map<number, Result>();
      let next = 0;
      return items.pipe(
        concatMap((item, index) => (index ? of(item).pipe(delay(0)) : of(item))),
        mergeMap(async (item, index) => early.set(index, await work(item)), atOnce),
        concatMap(function* () {
          for (; early.has(next); early.delete(next++)) yield early.get(next)!;
        }),
      );
    });
}
