import type { PageNode } from '../../schemas/graph.js';
import { UsageError } from '../core/ports/errors.js';
import type { GraphBrowser } from '../core/ports/graph.js';
import type { Checkpoints } from '../core/ports/local-state.js';
import { remember, type Admission } from './admit.js';

const KEY = 'follow store';
const [KEPT, LOST] = [1, 2];

const PAGES_AFTER = `MATCH (p:Page) WHERE p.id > $after AND p.deleted = false
  RETURN p.id AS id, p.source AS source, p.pageId AS pageId, p.title AS title, p.timestamp AS timestamp,
    p.revisionId AS revisionId, p.kind AS kind ORDER BY id LIMIT 5000`;

/**
 * Whether the data folder has lost its record of the pages that were sent, without which a follower would miss what
 * became of them meanwhile. The loss is noted until it is made good. Only a follower that `canRecall` may go on.
 */
export function noticeLoss(
  checkpoints: Checkpoints,
  { exists, follows, canRecall }: { exists: () => boolean; follows: boolean; canRecall: boolean },
): boolean {
  const noted = checkpoints.get(KEY);
  const isLost = noted === LOST || (noted === KEPT && !exists());
  if (isLost && follows && !canRecall)
    throw new UsageError(
      'The data folder has lost follow.sqlite, and with it the pages that it follows. ' +
        'Restore it, or start "run" once in the place of "ingest", which finds them in the graph',
    );
  if (isLost) checkpoints.set({ [KEY]: LOST });
  return isLost;
}

export function noteKept(checkpoints: Checkpoints): void {
  checkpoints.set({ [KEY]: KEPT });
}

/** Takes the graph's pages as sent, so that a follower checks each against its wiki. */
export async function recallSent(admission: Admission, graph: GraphBrowser): Promise<void> {
  for (let after: string | undefined = ''; after !== undefined;) {
    const pages = (await graph.select(PAGES_AFTER, { after })) as unknown as PageNode[];
    for (const { source, pageId, title, timestamp, revisionId, kind } of pages) {
      const head = { source, pageId, title: title ?? undefined, timestamp, revisionId, kind };
      await remember(admission, { ...head, format: 'wikitext', text: '' });
    }
    after = pages.at(-1)?.id;
  }
}
