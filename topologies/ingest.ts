import {
  catchError,
  concat,
  concatMap,
  defer,
  EMPTY,
  finalize,
  from,
  delayWhen,
  of,
  tap,
  throwError,
  type Observable,
} from 'rxjs';
import type { Revision } from '../schemas/revision.js';
import { admit, remember, type Admission } from '../src/follow/admit.js';
import type { ErasingLog } from '../src/graph/erasure/erasing-log.js';
import { UnreadableError, type Input, type InputItem } from '../src/core/ports/input.js';
import type { Checkpoints } from '../src/core/ports/local-state.js';
import type { Log } from '../src/core/ports/log.js';
import type { StreamEvent } from './events.js';
import { append } from './operators/append.js';
import { Bookmark } from './operators/bookmark.js';
import { pull } from './operators/pull.js';
import { deadLetter, settingAside } from './operators/set-aside.js';
import { waitOutOutages } from './operators/wait-out-outages.js';

export interface IngestPorts extends Admission {
  log: Log & Partial<ErasingLog>;
  checkpoints: Checkpoints;
}

/**
 * Files ▶ [revisions]. Each file resumes after the last item that reached the log, if it is unchanged and `setting`
 * is too, which names all else that decides what comes of an item. A file that breaks off is reported, and the
 * next one is read. `pace` runs after each item.
 */
export function ingest(
  ports: IngestPorts,
  inputs: readonly Input[],
  setting: string,
  pace: Observable<StreamEvent> = EMPTY,
): Observable<StreamEvent> {
  const bookmarks: Bookmark[] = [];
  for (const input of inputs) bookmarks.push(new Bookmark(ports.checkpoints, input, setting, bookmarks));
  return from(bookmarks).pipe(
    concatMap((bookmark) => {
      const reading = defer(() => ingestOne(ports, bookmark, pace));
      // A single page's reader asks the knowledge base for its subject. A pipe can't be read a second time.
      return bookmark.input.identity ? reading.pipe(waitOutOutages) : reading;
    }),
  );
}

/** A line that was copied from the log, or from a dead letter, arrives anew. */
function withoutArrival(revision: Revision): Revision {
  return { ...revision, factstream: revision.factstream?.snapshot ? { snapshot: true } : undefined };
}

function sendInScope(ports: IngestPorts, given: Revision): Observable<StreamEvent> {
  // Remembering a purged revision would bring its title back to the disk.
  const note = async (revision: Revision): Promise<void> =>
    ports.log.bars?.(revision) ? undefined : remember(ports, revision);
  return defer(() => admit(ports, withoutArrival(given))).pipe(
    concatMap((revision) =>
      revision
        ? append(ports.log, revision).pipe(delayWhen(() => note(revision)))
        : of<StreamEvent>({ type: 'out-of-scope' }),
    ),
  );
}

function ingestOne(
  ports: IngestPorts,
  bookmark: Bookmark,
  pace: Observable<StreamEvent>,
): Observable<StreamEvent> {
  const { input } = bookmark;
  const { items: done, isFinished, ...earlier } = bookmark.open();
  const resumed: StreamEvent = { type: 'resumed', input: input.name, ...earlier };
  if (isFinished) return of(resumed);

  let { deadLetters } = earlier;
  const setAside = settingAside();
  const send = (item: InputItem): Observable<StreamEvent> => {
    const refuse = (reason: string, text: string): Observable<StreamEvent> =>
      deadLetter(ports.log, { file: input.name, line: item.line }, reason, text);
    const sent =
      'revision' in item
        ? sendInScope(ports, item.revision).pipe(
            setAside((reason) => refuse(reason, JSON.stringify(item.revision))),
          )
        : refuse(item.reason, item.text);
    return sent.pipe(
      waitOutOutages,
      tap(({ type }) => {
        if (type === 'dead-letter') deadLetters++;
        if (type !== 'outage') bookmark.pass(item, deadLetters);
      }),
    );
  };

  const items = input.items()[Symbol.asyncIterator]();
  return concat(
    done ? of(resumed) : EMPTY,
    pull(
      () => items.next(),
      (item) => (item.number > done ? concat(send(item), pace) : EMPTY),
    ),
  ).pipe(
    tap({ complete: () => bookmark.finish() }),
    catchError((error: unknown) =>
      error instanceof UnreadableError
        ? of<StreamEvent>({ type: 'unreadable', error })
        : throwError(() => error),
    ),
    finalize(() => void items.return?.()),
  );
}
