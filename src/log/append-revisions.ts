import type { Revision } from '../../schemas/revision.js';
import { pageKey } from '../core/version.js';
import type { Log } from '../core/ports/log.js';

/** Keyed by page, so that one worker gets all of a page's revisions, in order. */
export async function appendRevisions(log: Log, revisions: readonly Revision[]): Promise<void> {
  await log.append(
    'revisions',
    revisions.map((revision) => ({ key: pageKey(revision), value: Buffer.from(JSON.stringify(revision)) })),
  );
}
