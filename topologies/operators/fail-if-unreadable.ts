import { defer, tap, type Observable } from 'rxjs';
import type { StreamEvent } from '../events.js';

/** Fails with the first input that could not be read, but only at the end, when all that was read is done with. */
export function failIfUnreadable(events: Observable<StreamEvent>): Observable<StreamEvent> {
  return defer(() => {
    let first: Error | undefined;
    return events.pipe(
      tap({
        next: (event) => (first ??= event.type === 'unreadable' ? event.error : undefined),
        complete() {
          if (first) throw first;
        },
      }),
    );
  });
}
