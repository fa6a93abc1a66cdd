import { concatMap, defer, EMPTY, finalize, repeat, takeWhile } from 'rxjs';
import type { Observable, ObservableInput } from 'rxjs';
import type { StreamEvent } from '../events.js';
import { sequence, type Plan } from '../operators/sequence.js';

/** Gives the next item, or `undefined` at the end. */
type Read<Item> = () => ObservableInput<Item | undefined>;

function loop<Item>(read: Read<Item>, plan: Plan<Item>): Observable<StreamEvent> {
  let isDone = false;
  return defer(read).pipe(
    takeWhile((item): item is Item => !(isDone = item === undefined)),
    concatMap((item) => sequence(plan(item))),
    repeat({ delay: () => (isDone ? EMPTY : [0]) }),
  );
}

/**
 * Reads an item, runs its steps to their end, and only then reads the next. RxJS has no back-pressure, and this is
 * what stands in for it: at most one item is ever in flight.
 */
export function pull<Item>(read: Read<Item>, plan: Plan<Item>): Observable<StreamEvent> {
  return sequence([defer(() => loop(read, plan))]);
}

/** Pulls from an iterator. One that has thrown is finished, so after an outage `open` must give the rest anew. */
export function pullFrom<Item>(open: () => AsyncIterable<Item>, plan: Plan<Item>): Observable<StreamEvent> {
  const pulling = defer(() => {
    const items = open()[Symbol.asyncIterator]();
    const read = (): Promise<Item | undefined> => items.next().then((n) => (n.done ? undefined : n.value));
    return loop(read, plan).pipe(finalize(() => void items.return?.()));
  });
  return sequence([pulling]);
}
