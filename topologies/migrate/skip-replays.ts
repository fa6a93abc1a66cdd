import { concatMap, type MonoTypeOperatorFunction } from 'rxjs';
import type { Revision } from '../../schemas/revision.js';
import { isRemoval, pageKey } from '../../src/core/version.js';
import { newestOfEachPage } from '../../src/graph/page-steps.js';
import { storableId } from '../../src/graph/storable.js';
import type { PagePorts } from '../stages/ports.js';

/**
 * Drops the edits of the pages whose facts a retired model found in these very revisions. Input that is given again
 * is no new edit, so while the starter only stands in, it leaves them as they are.
 */
export function skipReplays({ models, graph }: PagePorts): MonoTypeOperatorFunction<Revision[]> {
  return concatMap(async (revisions) => {
    const { standsIn } = await models.state();
    if (standsIn === undefined) return revisions;
    const newest = [...newestOfEachPage(revisions)].filter((one) => !isRemoval(one));
    const edits = new Map(newest.map((one) => [pageKey(one), one]));
    const replayed = (await graph.pages([...edits.keys()].map(storableId))).filter(({ page, version }) => {
      const { revisionId, timestamp, title } = edits.get(pageKey(page)) ?? {};
      const isSame =
        revisionId === version.revisionId && timestamp === version.timestamp && title === page.title;
      return isSame && version.epoch > 0 && version.epoch <= standsIn;
    });
    const keys = new Set(replayed.map(({ page }) => pageKey(page)));
    return revisions.filter((one) => isRemoval(one) || !keys.has(pageKey(one)));
  });
}
