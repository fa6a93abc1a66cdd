import { once } from 'es-toolkit/function/once';
import { concat, defer, tap, type Observable } from 'rxjs';
import type { Revision } from '../../schemas/revision.js';
import type { Input } from '../../src/core/ports/input.js';
import { isRemoval } from '../../src/core/version.js';
import type { StreamEvent } from '../events.js';
import { deferSequence } from '../operators/sequence.js';
import type { FileSteps } from './read-folder.js';
import { stateOf, releaseGone } from './release-file.js';

/**
 * Reads an input that is named by itself. A file that had its content and is no longer there has become this one, and
 * loses the pages that were known by its place.
 */
export function readLone(input: Input, steps: FileSteps): Observable<StreamEvent> {
  const [{ place, scope, fingerprint, disk }, { holdings }] = [input, steps];
  return defer(() => {
    const note = once(() => holdings.note({ place, fingerprint }));
    const hold = tap((revision: Revision) => {
      holdings.cede(place, revision);
      if (!scope || !revision.pageId.startsWith(scope) || isRemoval(revision)) return;
      note();
      holdings.hold(place, stateOf(input), revision);
    });
    let isWhole = true;
    const read = steps.read(input, hold).pipe(tap(({ type }) => (isWhole &&= type !== 'unreadable')));
    const former = deferSequence(() =>
      isWhole && disk && fingerprint
        ? holdings
            .twins(fingerprint)
            .filter((twin) => disk.isVacant(twin.place))
            .map((twin) => releaseGone(disk, steps, twin.place))
        : [],
    );
    return concat(read, former);
  });
}
