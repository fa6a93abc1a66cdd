import { concat, defer, EMPTY, tap, throwError, type Observable } from 'rxjs';
import type { StreamEvent } from '../events.js';

/** Fails with the first input that could not be read, but only at the end, when all that was read is done with. */
export function failIfUnreadable(events: Observable<StreamEvent>): Observable<StreamEvent> {
  return defer(() => {
    let first: Error | undefined;
    const noted = events.pipe(
      tap((event) => {
        if (event.type === 'unreadable') first ??= event.error;
      }),
    );
    return concat(
      noted,
      defer(() => (first ? throwError(() => first) : EMPTY)),
    );
  });
}
