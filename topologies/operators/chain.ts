import { defer, merge, tap, type MonoTypeOperatorFunction, type Observable } from 'rxjs';

/** Whether all that will ever be put on a topic has been. A topology ends once this holds and it has caught up. */
export type Ended = () => boolean;

/** Runs two topologies at once, where `downstream` reads what `upstream` writes, and tells it when that has ended. */
export function chain<T>(downstream: (upstreamEnded: Ended) => Observable<T>): MonoTypeOperatorFunction<T> {
  return (upstream) =>
    defer(() => {
      let ended = false;
      return merge(
        upstream.pipe(tap({ complete: () => (ended = true) })),
        downstream(() => ended),
      );
    });
}
