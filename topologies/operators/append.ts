import { defer, map, type Observable } from 'rxjs';
import type { Revision } from '../../schemas/revision.js';
import { revisionMessage } from '../../src/pipeline/revision-message.js';
import type { Log } from '../../src/ports/log.js';
import type { StreamEvent } from '../events.js';

export function append(log: Log, revision: Revision): Observable<StreamEvent> {
  return defer(() => log.append('revisions', [revisionMessage(revision)])).pipe(
    map((): StreamEvent => ({ type: 'ingested' })),
  );
}
