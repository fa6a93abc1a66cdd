import { concatMap, type OperatorFunction } from 'rxjs';
import type { Revision } from '../../schemas/revision.js';
import type { Log } from '../../src/core/ports/log.js';
import { appendRevisions } from '../../src/log/append-revisions.js';

type Ingested = { type: 'ingested'; revision: Revision };

/** Emits each revision once it is on [revisions]. */
export function appendRevision(log: Log): OperatorFunction<Revision, Ingested> {
  return concatMap(async (revision) => {
    await appendRevisions(log, [revision]);
    return { type: 'ingested', revision } as const;
  });
}
