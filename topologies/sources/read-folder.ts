import { once } from 'es-toolkit/function/once';
import { catchError, concatMap, defer, EMPTY, from, of, tap, type Observable } from 'rxjs';
import type { MonoTypeOperatorFunction } from 'rxjs';
import type { Revision } from '../../schemas/revision.js';
import { UnreadableError, UnsupportedError } from '../../src/core/ports/input.js';
import type { Folder, FolderEntry, Input } from '../../src/core/ports/input.js';
import { isRemoval } from '../../src/core/version.js';
import { notice, type StreamEvent } from '../events.js';
import { deferSequence, pause, sequence } from '../operators/sequence.js';
import { stateOf, movedAway, release, releaseGone, type ReleaseSteps } from './release-file.js';

export interface FileSteps extends ReleaseSteps {
  /** Reads the rest of a file. `hold` must see each revision before the log does. */
  read(input: Input, hold: MonoTypeOperatorFunction<Revision>): Observable<StreamEvent>;
}

/** A file that is no text is only named, so that one PDF does not fail its folder. */
function report(error: Error): StreamEvent {
  return error instanceof UnsupportedError ? notice(error.message) : { type: 'unreadable', error };
}

const reportUnreadable = catchError<StreamEvent, Observable<StreamEvent>>((error: unknown) => {
  if (!(error instanceof UnreadableError)) throw error;
  return of(report(error));
});

/** Keeps the log true to a folder: a page is deleted once none of the files holds it. */
export class FolderReader {
  /** By place, each file's stamp as it was last listed, and as it was last read. */
  #listed?: Map<string, string>;
  readonly #read = new Map<string, string>();
  #failure?: string;

  constructor(
    private readonly folder: Folder,
    private readonly steps: FileSteps,
  ) {}

  /**
   * Sends what has changed. After the first pass, a change must stand for two in a row, so that a file is not read
   * half written, nor deleted while an editor replaces it.
   */
  pass(): Observable<StreamEvent> {
    return defer(() => {
      const entries = this.#entries();
      if (!entries) return EMPTY;
      const [before, now] = [this.#listed, new Map(entries.map(({ place, stamp }) => [place, stamp]))];
      this.#listed = now;
      for (const place of this.#read.keys()) if (!now.has(place)) this.#read.delete(place);
      const changed = entries.filter(
        ({ place, stamp }) => this.#read.get(place) !== stamp && (!before || before.get(place) === stamp),
      );
      const unlisted = entries.flatMap(({ within }) => within ?? []);
      const gone = this.steps.holdings
        .filesIn(this.folder.place)
        .filter((file) => !now.has(file) && !before?.has(file))
        .filter((file) => !unlisted.some((within) => file.startsWith(within)));
      return this.#send(changed, gone);
    }).pipe(reportUnreadable);
  }

  /** A folder that is away, as an unmounted one is, deletes nothing, and is reported once. */
  #entries(): FolderEntry[] | undefined {
    try {
      const entries = this.folder.entries();
      this.#failure = undefined;
      return entries;
    } catch (error) {
      if (this.#failure === String(error)) return undefined;
      this.#failure = String(error);
      throw error;
    }
  }

  /** Deletions come last, so that the facts of a page that has moved never leave the graph. */
  #send(changed: FolderEntry[], gone: string[]): Observable<StreamEvent> {
    const { folder, steps } = this;
    const whole = new Map<string, Input>();
    return sequence([
      () => gone.forEach((file) => steps.noteGone(file)),
      // Files that were read before wait for nothing, and must not keep a signal from being heard.
      ...changed.flatMap((entry, n) => [n % 100 ? EMPTY : pause(0), this.#readFile(entry, whole)]),
      deferSequence(() => {
        const moved = movedAway(folder, steps.holdings, whole.values());
        return [
          from(
            moved.folders.map((old) => notice(`${old} has moved, so the pages of its old files are deleted`)),
          ),
          ...[...gone, ...moved.files].map((file) => releaseGone(folder, steps, file)),
          ...[...whole].map(([file, input]) => release(folder, steps, file, stateOf(input))),
        ];
      }),
    ]);
  }

  /** Notes it in `whole` if all of it could be read. Otherwise no page is taken for gone from it. */
  #readFile(entry: FolderEntry, whole: Map<string, Input>): Observable<StreamEvent> {
    const { place, stamp } = entry;
    return defer(() => {
      this.#read.set(place, stamp);
      // A link is known by its own place, as it is when it has gone.
      const input = { ...entry.open(), place };
      const [{ holdings }, state] = [this.steps, stateOf(input)];
      const note = once(() =>
        holdings.note({ place, folder: this.folder.place, fingerprint: input.fingerprint }),
      );
      whole.set(place, input);
      const hold = tap((revision: Revision) => {
        if (isRemoval(revision)) return;
        note();
        holdings.hold(place, state, revision);
      });
      return this.steps.read(input, hold).pipe(
        concatMap((event) => {
          if (event.type === 'resumed' && !event.deadLetters) return [];
          if (['unreadable', 'dead-letter', 'resumed'].includes(event.type)) whole.delete(place);
          return [event.type === 'unreadable' ? report(event.error) : event];
        }),
      );
    }).pipe(reportUnreadable);
  }
}
