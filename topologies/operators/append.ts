import { defer, map, type Observable } from 'rxjs';
import type { Revision } from '../../schemas/revision.js';
import { appendRevisions } from '../../src/log/append-revisions.js';
import type { Log } from '../../src/core/ports/log.js';
import type { StreamEvent } from '../events.js';

export function append(log: Log, revision: Revision): Observable<StreamEvent> {
  return defer(() => appendRevisions(log, [revision])).pipe(map((): StreamEvent => ({ type: 'ingested' })));
}
