import { pack } from '../../schemas/codec.js';
import type { GroupsMessage, LabelledPage } from '../../schemas/groups.js';

/** Pages as a round takes them, where there is no stream. */
export function sampleOf(pages: Iterable<LabelledPage>): Uint8Array[] {
  const version = { timestamp: new Date(0).toISOString(), revisionId: '0', kind: 'edit', epoch: 0 } as const;
  return Array.from(pages, (groups, i) =>
    pack({ v: 2, page: { source: 'corpus', pageId: String(i) }, version, groups } satisfies GroupsMessage),
  );
}
