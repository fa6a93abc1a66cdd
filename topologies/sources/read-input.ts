import { catchError, concatMap, EMPTY, of, type Observable, type OperatorFunction } from 'rxjs';
import type { Revision } from '../../schemas/revision.js';
import { UnreadableError, type InputItem } from '../../src/core/ports/input.js';
import type { Log } from '../../src/core/ports/log.js';
import type { StreamEvent } from '../events.js';
import { deadLetter, rejectionPolicy } from '../operators/dead-letter.js';
import { deferSequence, sequence, type Step } from '../operators/sequence.js';
import type { InputCursor } from './input-cursor.js';
import { pullFrom } from './pull.js';

/**
 * Sends the rest of an input through `pipeline`, a revision to each subscription, and commits each item before it is
 * emitted. A bad item becomes a dead letter, and an input that breaks off is reported. `between` follows each item.
 */
export function readInput(
  { log, cursor, between }: { log: Log; cursor: InputCursor; between: Step },
  pipeline: OperatorFunction<Revision, StreamEvent>,
): Observable<StreamEvent> {
  const { name } = cursor.input;
  const retryOrReject = rejectionPolicy();

  function send(item: InputItem): Observable<StreamEvent> {
    const text = (): string => ('revision' in item ? JSON.stringify(item.revision) : item.text);
    const reject = deadLetter(log, item.position ?? { file: name, line: item.line }, text);
    const sent =
      'revision' in item ? of(item.revision).pipe(pipeline, retryOrReject(reject)) : reject(item.reason);
    return sent.pipe(
      concatMap((event) =>
        event.type === 'outage'
          ? of(event)
          : sequence([() => cursor.commit(item, event.type === 'dead-letter'), of(event)]),
      ),
    );
  }

  const rest = pullFrom(
    () => cursor.items(),
    (item) => (cursor.isPast(item) ? [] : [send(item), between]),
  );
  return deferSequence(() => {
    const { items, isFinished, ...earlier } = cursor.open();
    const resumed: Step = items ? of({ type: 'resumed', input: name, ...earlier }) : EMPTY;
    return isFinished ? [resumed] : [resumed, rest, () => cursor.finish()];
  }).pipe(
    catchError((error: unknown) => {
      if (!(error instanceof UnreadableError)) throw error;
      return of<StreamEvent>({ type: 'unreadable', error });
    }),
  );
}
