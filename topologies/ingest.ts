import { concatMap, defaultIfEmpty, EMPTY, from, pipe, type Observable } from 'rxjs';
import type { Input } from '../src/core/ports/input.js';
import type { Checkpoints } from '../src/core/ports/local-state.js';
import type { StreamEvent } from './events.js';
import type { Step } from './operators/sequence.js';
import { InputCursor } from './sources/input-cursor.js';
import { readInput } from './sources/read-input.js';
import { appendRevision } from './stages/append-revision.js';
import { filterScope } from './stages/filter-scope.js';
import { markSent, type SentPorts } from './stages/mark-sent.js';

export interface IngestPorts extends SentPorts {
  checkpoints: Checkpoints;
}

/**
 * Files ▶ scope ▶ [revisions]. Each file resumes after the last item that reached the log, if it is unchanged and
 * `setting` is too, which names all else that decides what comes of an item. `between` runs after each item.
 */
export function ingest(
  ports: IngestPorts,
  inputs: readonly Input[],
  setting: string,
  between: Step = EMPTY,
): Observable<StreamEvent> {
  const { log, checkpoints } = ports;
  const cursors: InputCursor[] = [];
  for (const input of inputs) cursors.push(new InputCursor(checkpoints, input, setting, cursors));
  const pipeline = pipe(
    filterScope(ports),
    appendRevision(log),
    markSent(ports),
    defaultIfEmpty({ type: 'out-of-scope' } as const),
  );
  return from(cursors).pipe(concatMap((cursor) => readInput({ log, cursor, between }, pipeline)));
}
