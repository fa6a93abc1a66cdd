import { concat, concatMap, defer, EMPTY, finalize, from, map, of, tap, type Observable } from 'rxjs';
import { pageKey } from '../src/facts/version.js';
import { revisionOn } from '../src/pipeline/dead-letters.js';
import type { Input, Line } from '../src/ports/input.js';
import type { Checkpoints } from '../src/ports/local-state.js';
import type { Log } from '../src/ports/log.js';
import type { StreamEvent } from './events.js';
import { pull } from './operators/pull.js';
import { deadLetter, settingAside } from './operators/set-aside.js';
import { waitOutOutages } from './operators/wait-out-outages.js';

export interface IngestPorts {
  log: Log;
  checkpoints: Checkpoints;
}

/**
 * Files ▶ [revisions]. Each file resumes after the last line that reached the log, if it is unchanged and `scope`
 * is too: a scope names all else that decides what comes of a line.
 */
export function ingest(ports: IngestPorts, inputs: readonly Input[], scope: string): Observable<StreamEvent> {
  return from(inputs).pipe(
    concatMap((input, i) => ingestOne(ports, input, `${scope} ${input.identity} ${repeats(inputs, i)}`)),
  );
}

/** A file that is named twice is read twice. */
function repeats(inputs: readonly Input[], index: number): number {
  return inputs.slice(0, index).filter(({ identity }) => identity === inputs[index]?.identity).length;
}

function ingestOne({ log, checkpoints }: IngestPorts, input: Input, key: string): Observable<StreamEvent> {
  const [linesKey, deadKey] = [`lines ${key}`, `dead ${key}`];
  const done = checkpoints.get(linesKey);
  let deadLetters = checkpoints.get(deadKey);
  const resumed: StreamEvent = { type: 'resumed', input: input.name, lines: done, deadLetters };

  const setAside = settingAside();
  const send = (line: Line): Observable<StreamEvent> =>
    defer(() => {
      const revision = revisionOn(line);
      return log.append('revisions', [
        { key: pageKey(revision), value: Buffer.from(JSON.stringify(revision)) },
      ]);
    }).pipe(
      map((): StreamEvent => ({ type: 'ingested' })),
      setAside((reason) => deadLetter(log, { file: input.name, line: line.number }, reason, line.text)),
      waitOutOutages,
      tap(({ type }) => {
        if (type === 'dead-letter') deadLetters++;
        if (type !== 'outage' && input.identity)
          checkpoints.set({ [linesKey]: line.number, [deadKey]: deadLetters });
      }),
    );

  const lines = input.lines()[Symbol.asyncIterator]();
  return concat(
    done ? of(resumed) : EMPTY,
    pull(
      () => lines.next(),
      (line) => (line.number > done ? send(line) : EMPTY),
    ),
  ).pipe(finalize(() => void lines.return?.()));
}
