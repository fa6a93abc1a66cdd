import { concatMap, defer, EMPTY, repeat, takeWhile, type Observable, type ObservableInput } from 'rxjs';

/**
 * Takes an item, handles it to its end, and only then takes the next, until `take` says that it is done.
 * RxJS has no back-pressure, and this is what stands in for it: at most one item is ever in flight.
 */
export function pull<Item, Out>(
  take: () => ObservableInput<IteratorResult<Item>>,
  handle: (item: Item) => ObservableInput<Out>,
): Observable<Out> {
  return defer(() => {
    let done = false;
    const step = defer(take).pipe(
      takeWhile((next): next is IteratorYieldResult<Item> => !(done = next.done === true)),
      concatMap(({ value }) => handle(value)),
    );
    return step.pipe(repeat({ delay: () => (done ? EMPTY : [0]) }));
  });
}
