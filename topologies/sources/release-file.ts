import { catchError, EMPTY, type Observable } from 'rxjs';
import type { Revision } from '../../schemas/revision.js';
import { digest } from '../../src/core/identity.js';
import { groupBy } from '../../src/core/lists.js';
import { UsageError } from '../../src/core/ports/errors.js';
import type { Disk, Folder, Input } from '../../src/core/ports/input.js';
import type { FileState, HeldPage, Holdings } from '../../src/core/ports/local-state.js';
import { compareText, pageKey } from '../../src/core/version.js';
import type { StreamEvent } from '../events.js';
import { deferSequence, sequence } from '../operators/sequence.js';
import { pullFrom } from './pull.js';

const SNAPSHOT = { factstream: { snapshot: true } };

export interface ReleaseSteps {
  holdings: Holdings;
  /** Has the file read again if it comes back. */
  noteGone: (file: string) => void;
  send: (revision: Revision) => Observable<StreamEvent>;
}

export const stateOf = ({ identity = '', source }: Input): FileState => ({
  content: digest(identity),
  source,
});

/** It keeps the page's time, so that it yields to a later revision from elsewhere, and to a file that comes back. */
function deletion({ source, pageId, timestamp, snapshot }: HeldPage): Revision {
  return {
    source,
    pageId,
    timestamp,
    revisionId: 'gone',
    kind: 'delete',
    format: 'text',
    text: '',
    ...(snapshot && SNAPSHOT),
  };
}

/** Whether the graph surely has another file's revision, or the same one. */
function stands(heir: HeldPage, page: HeldPage): boolean {
  if (heir.timestamp === page.timestamp) return heir.revisionId === page.revisionId;
  return !heir.snapshot && !page.snapshot && heir.timestamp > page.timestamp;
}

/** Sends a file's revisions of these pages. The first that is sent of each is a snapshot, which displaces any other. */
function resend(
  disk: Disk,
  { send }: ReleaseSteps,
  file: string,
  pages: Set<string>,
  sent: Set<string>,
): Observable<StreamEvent> {
  return pullFrom(
    () => disk.open(file).items(),
    (item) => {
      if (!('revision' in item) || !pages.has(pageKey(item.revision))) return [];
      const key = pageKey(item.revision);
      return [send({ ...item.revision, ...(!sent.has(key) && SNAPSHOT) }), () => sent.add(key)];
    },
  ).pipe(
    catchError((error: unknown) => {
      if (!(error instanceof UsageError)) throw error;
      return EMPTY;
    }),
  );
}

/** Takes back the pages that a file held in other states than this: each becomes another file's, or is deleted. */
export function release(
  disk: Disk,
  steps: ReleaseSteps,
  file: string,
  state?: FileState,
): Observable<StreamEvent> {
  const { holdings, noteGone, send } = steps;
  return deferSequence(() => {
    const lost = holdings
      .lost(file, state)
      .filter(({ page, heirs }) => !heirs.some((heir) => stands(heir, page)));
    const byFile = groupBy(
      lost.flatMap(({ heirs }) => heirs),
      (heir) => heir.file,
    );
    const sent = new Set<string>();
    const remove = ({ page, heirs }: (typeof lost)[number]): Observable<StreamEvent> => {
      // The other files can't be read now. The page must still lose this text, and take theirs when they can.
      const [oldest] = heirs.toSorted((a, b) => compareText(a.timestamp, b.timestamp));
      return sequence([
        () => heirs.forEach((heir) => noteGone(heir.file)),
        send(deletion(oldest ? { ...oldest, snapshot: true } : page)),
      ]);
    };
    return [
      ...[...byFile].map(([heir, pages]) => resend(disk, steps, heir, new Set(pages.map(pageKey)), sent)),
      deferSequence(() => lost.filter(({ page }) => !sent.has(pageKey(page))).map(remove)),
      () => holdings.release(file, state),
    ];
  });
}

export function releaseGone(disk: Disk, steps: ReleaseSteps, file: string): Observable<StreamEvent> {
  return sequence([() => steps.noteGone(file), release(disk, steps, file)]);
}

/**
 * The files from elsewhere that have become these: they are no longer there, and had the same content. A folder that
 * is no longer there may only be unmounted, so its other files count too only if most of them have moved.
 */
export function movedAway(
  folder: Folder,
  holdings: Holdings,
  read: Iterable<Input>,
): { files: string[]; folders: string[] } {
  const fingerprints = new Set([...read].flatMap(({ fingerprint }) => fingerprint ?? []));
  const moved = [...fingerprints]
    .flatMap((fingerprint) => holdings.twins(fingerprint, folder.place))
    .filter(({ place }) => folder.isVacant(place));
  const folders = [...groupBy(moved, (file) => file.folder)].flatMap(([old, files]) =>
    old && folder.isVacant(old) && 2 * files.length > holdings.filesIn(old).length ? [old] : [],
  );
  const places = new Set(moved.map(({ place }) => place));
  // The moved ones come last, since a run that is stopped halfway knows the folder again only by them.
  const rest = folders.flatMap((old) => holdings.filesIn(old)).filter((place) => !places.has(place));
  return { files: [...rest, ...places], folders };
}
