import { map, type OperatorFunction } from 'rxjs';
import type { Revision } from '../../schemas/revision.js';
import { isRemoval } from '../../src/core/version.js';
import { newestOfEachPage } from '../../src/graph/page-steps.js';

/** Marks which revisions of a batch have a newer one in it. The trainer would keep the others, and every removal. */
export function markNewest(): OperatorFunction<
  Revision[],
  { revision: Revision; needsLabels: boolean; isSuperseded: boolean }[]
> {
  return map((revisions) => {
    const newest = newestOfEachPage(revisions);
    return revisions.map((revision) => ({
      revision,
      needsLabels: newest.has(revision) || isRemoval(revision),
      isSuperseded: !newest.has(revision),
    }));
  });
}
