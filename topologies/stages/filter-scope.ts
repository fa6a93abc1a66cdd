import { concatMap, filter, pipe, type MonoTypeOperatorFunction } from 'rxjs';
import type { Revision } from '../../schemas/revision.js';
import { admit, type Admission } from '../../src/follow/admit.js';

/** A line that was copied from the log, or from a dead letter, arrives anew. */
function withoutArrival(revision: Revision): Revision {
  return { ...revision, factstream: revision.factstream?.snapshot ? { snapshot: true } : undefined };
}

/** Drops a file's revisions that are out of the scope. One that takes its page out of it becomes a deletion. */
export function filterScope(ports: Admission): MonoTypeOperatorFunction<Revision> {
  return pipe(
    concatMap((revision) => admit(ports, withoutArrival(revision))),
    filter((revision) => revision !== undefined),
  );
}
