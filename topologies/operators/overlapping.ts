import { map, mergeMap, toArray, type OperatorFunction } from 'rxjs';

/** Works on a few items at once, and in the end gives all the results in the items' order. */
export function overlapping<Item, Result>(
  atOnce: number,
  work: (item: Item) => Promise<Result>,
): OperatorFunction<Item, Result[]> {
  return (items) =>
    items.pipe(
      mergeMap(async (item, index) => ({ index, result: await work(item) }), atOnce),
      toArray(),
      map((done) => done.sort((a, b) => a.index - b.index).map(({ result }) => result)),
    );
}
