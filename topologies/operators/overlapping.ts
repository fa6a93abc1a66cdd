import { concatMap, delay, map, mergeMap, of, toArray, type OperatorFunction } from 'rxjs';

/**
 * Works on some items at once, and in the end gives all the results in the items' order. Each starts in a turn of the
 * event loop of its own, so that what the last one sent to another process gets through meanwhile.
 */
export function overlapping<Item, Result>(
  atOnce: number,
  work: (item: Item) => Promise<Result>,
): OperatorFunction<Item, Result[]> {
  return (items) =>
    items.pipe(
      concatMap((item, index) => (index ? of(item).pipe(delay(0)) : of(item))),
      mergeMap(async (item, index) => ({ index, result: await work(item) }), atOnce),
      toArray(),
      map((done) => done.sort((a, b) => a.index - b.index).map(({ result }) => result)),
    );
}
