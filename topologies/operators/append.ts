import { defer, map, type Observable } from 'rxjs';
import type { Revision } from '../../schemas/revision.js';
import { appendRevisions } from '../../src/pipeline/append-revisions.js';
import type { Log } from '../../src/ports/log.js';
import type { StreamEvent } from '../events.js';

export function append(log: Log, revision: Revision): Observable<StreamEvent> {
  return defer(() => appendRevisions(log, [revision])).pipe(map((): StreamEvent => ({ type: 'ingested' })));
}
