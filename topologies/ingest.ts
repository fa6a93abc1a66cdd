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
import { admit, remember, type Admission } from '../src/following/admit.js';
import { UnreadableError, type Input, type InputItem } from '../src/ports/input.js';
import type { Checkpoints } from '../src/ports/local-state.js';
import type { Log } from '../src/ports/log.js';
import type { StreamEvent } from './events.js';
import { append } from './operators/append.js';
import { pull } from './operators/pull.js';
import { deadLetter, settingAside } from './operators/set-aside.js';
import { waitOutOutages } from './operators/wait-out-outages.js';

export interface IngestPorts extends Admission {
  log: Log;
  checkpoints: Checkpoints;
}

/** The count of a file that was read to its end, which need not be unpacked again. */
const ALL = Number.MAX_SAFE_INTEGER;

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
  return from(inputs).pipe(
    concatMap((input, i) => {
      const reading = defer(() =>
        ingestOne(ports, input, `${setting} ${input.identity} ${repeats(inputs, i)}`, pace),
      );
      // A single page's reader asks the knowledge base for its subject. A pipe can't be read a second time.
      return input.identity ? reading.pipe(waitOutOutages) : reading;
    }),
  );
}

/** A file that is named twice is read twice. */
function repeats(inputs: readonly Input[], index: number): number {
  return inputs.slice(0, index).filter(({ identity }) => identity === inputs[index]?.identity).length;
}

function sendInScope(ports: IngestPorts, given: Revision): Observable<StreamEvent> {
  return defer(() => admit(ports, given)).pipe(
    concatMap((revision) =>
      revision
        ? append(ports.log, revision).pipe(delayWhen(() => remember(ports, revision)))
        : of<StreamEvent>({ type: 'out-of-scope' }),
    ),
  );
}

function ingestOne(
  ports: IngestPorts,
  input: Input,
  key: string,
  pace: Observable<StreamEvent>,
): Observable<StreamEvent> {
  const { log, checkpoints } = ports;
  const [itemsKey, linesKey, deadKey] = [`items ${key}`, `lines ${key}`, `dead ${key}`];
  const [done, lines] = [checkpoints.get(itemsKey), checkpoints.get(linesKey)];
  let deadLetters = checkpoints.get(deadKey);
  const resumed: StreamEvent = { type: 'resumed', input: input.name, lines, deadLetters };
  if (done === ALL) return of(resumed);
  const save = (values: Record<string, number>): void => {
    if (input.identity) checkpoints.set(values);
  };

  const setAside = settingAside();
  const send = (item: InputItem): Observable<StreamEvent> => {
    const refuse = (reason: string, text: string): Observable<StreamEvent> =>
      deadLetter(log, { file: input.name, line: item.line }, reason, text);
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
        if (type !== 'outage')
          save({ [itemsKey]: item.number, [linesKey]: item.line, [deadKey]: deadLetters });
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
    tap({ complete: () => save({ [itemsKey]: ALL }) }),
    catchError((error: unknown) =>
      error instanceof UnreadableError
        ? of<StreamEvent>({ type: 'unreadable', error })
        : throwError(() => error),
    ),
    finalize(() => void items.return?.()),
  );
}
