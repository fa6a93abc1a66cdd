import { concat, defaultIfEmpty, EMPTY, identity, of, pipe, repeat } from 'rxjs';
import type { MonoTypeOperatorFunction, Observable, OperatorFunction } from 'rxjs';
import type { Revision } from '../schemas/revision.js';
import type { Folder, Input } from '../src/core/ports/input.js';
import type { Checkpoints, Holdings } from '../src/core/ports/local-state.js';
import type { StreamEvent } from './events.js';
import type { Step } from './operators/sequence.js';
import { InputCursor, noteGone } from './sources/input-cursor.js';
import { FolderReader, type FileSteps } from './sources/read-folder.js';
import { readInput } from './sources/read-input.js';
import { readLone } from './sources/read-lone.js';
import { appendRevision } from './stages/append-revision.js';
import { filterScope } from './stages/filter-scope.js';
import { markSent, type SentPorts } from './stages/mark-sent.js';

/** Polling also works on network and container mounts, which tell of no change. */
const POLL_MS = 1000;

export interface IngestPorts extends SentPorts {
  checkpoints: Checkpoints;
  holdings: Holdings;
}

export interface Ingestion {
  /** Reads each input to its present end. */
  present: Observable<StreamEvent>;
  /** Follows `present`, with what comes to the folders and feeds from then on. It never ends. */
  changes: Observable<StreamEvent>;
}

/**
 * Files ▶ scope ▶ [revisions]. Each file resumes after the last item that reached the log, if it is unchanged and
 * `setting` is too, which names all else that decides what comes of an item. `between` runs after each item.
 */
export function ingestion(
  ports: IngestPorts,
  inputs: readonly (Input | Folder)[],
  setting: string,
  between: Step = EMPTY,
): Ingestion {
  const { log, checkpoints, holdings } = ports;
  const pipeline = (hold: MonoTypeOperatorFunction<Revision>): OperatorFunction<Revision, StreamEvent> =>
    pipe(
      filterScope(ports),
      hold,
      appendRevision(log),
      markSent(ports),
      defaultIfEmpty({ type: 'out-of-scope' } as const),
    );

  const stepsOf = (cursorOf: (input: Input) => InputCursor): FileSteps => ({
    holdings,
    read: (input, hold) => readInput({ log, cursor: cursorOf(input), between }, pipeline(hold)),
    noteGone: (file) => noteGone(checkpoints, file),
    send: (revision) => of(revision).pipe(pipeline(identity)),
  });

  function folderPass(folder: Folder): Observable<StreamEvent> {
    // A file that was read by its own name is read once more, so that its pages are on record.
    const cursorOf = (input: Input): InputCursor =>
      new InputCursor(checkpoints, input, `${setting} held`, []);
    return new FolderReader(folder, stepsOf(cursorOf)).pass();
  }

  const cursors: InputCursor[] = [];
  const passes = inputs.map((input) => {
    if ('entries' in input) return { pass: folderPass(input), changes: true };
    const cursor = new InputCursor(checkpoints, input, setting, cursors);
    cursors.push(cursor);
    const steps = stepsOf(() => cursor);
    return { pass: readLone(input, steps), changes: input.isFeed };
  });
  const again = passes.filter(({ changes }) => changes).map(({ pass }) => pass);
  return {
    present: concat(...passes.map(({ pass }) => pass)),
    changes: concat(...again).pipe(repeat({ delay: POLL_MS })),
  };
}
