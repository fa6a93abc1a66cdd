import { map, type OperatorFunction } from 'rxjs';
import type { Revision } from '../../schemas/revision.js';
import { isRemoval } from '../../src/core/version.js';
import { newestOfEachPage } from '../../src/graph/page-steps.js';

/** Marks the revisions of a batch that the trainer would keep: each page's newest, and every removal. */
export function markNewest(): OperatorFunction<Revision[], { revision: Revision; needsLabels: boolean }[]> {
  return map((revisions) => {
    const newest = newestOfEachPage(revisions);
    return revisions.map((revision) => ({
      revision,
      needsLabels: newest.has(revision) || isRemoval(revision),
    }));
  });
}
