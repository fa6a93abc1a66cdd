import { defer, map, type Observable } from 'rxjs';
import type { Revision } from '../../schemas/revision.js';
import { pageKey } from '../../src/facts/version.js';
import type { Log } from '../../src/ports/log.js';
import type { StreamEvent } from '../events.js';

export function append(log: Log, revision: Revision): Observable<StreamEvent> {
  return defer(() =>
    log.append('revisions', [{ key: pageKey(revision), value: Buffer.from(JSON.stringify(revision)) }]),
  ).pipe(map((): StreamEvent => ({ type: 'ingested' })));
}
