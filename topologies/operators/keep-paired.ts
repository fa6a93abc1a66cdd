import {
  catchError,
  connect,
  defer,
  EMPTY,
  endWith,
  exhaustMap,
  ignoreElements,
  interval,
  merge,
  takeUntil,
  throwError,
  type MonoTypeOperatorFunction,
} from 'rxjs';
import { recordProgress, type BuilderStores } from '../../src/graph/pairing.js';
import { OutageError } from '../../src/core/ports/errors.js';

const EVERY_MS = 30_000;

/** Records the builders' progress for as long as the stream runs, and fails it if the stores drift apart. */
export function keepPaired<T>(stores: BuilderStores): MonoTypeOperatorFunction<T> {
  // The stream itself reports an outage.
  const record = defer(() => recordProgress(stores)).pipe(
    catchError((error: unknown) => (error instanceof OutageError ? EMPTY : throwError(() => error))),
  );
  return connect((events) =>
    merge(
      events,
      interval(EVERY_MS).pipe(
        takeUntil(events.pipe(ignoreElements(), endWith(true))),
        exhaustMap(() => record),
        ignoreElements(),
      ),
    ),
  );
}
