import type { Revision } from '../../schemas/revision.js';
import { isRemoval, pageKey } from '../../src/core/version.js';
import { storableId } from '../../src/graph/storable.js';
import type { ExtractionPorts } from '../operators/write-facts.js';

/**
 * The keys of the pages whose facts a retired model found in these very revisions. Input that is given again is no
 * new edit, so while the starter only stands in, it leaves them as they are.
 */
export async function replayedPages(
  { models, graph }: ExtractionPorts,
  newest: Set<Revision>,
): Promise<Set<string>> {
  const { standsIn } = await models.state();
  if (standsIn === undefined) return new Set();
  const edits = new Map([...newest].filter((one) => !isRemoval(one)).map((one) => [pageKey(one), one]));
  const replayed = (await graph.pages([...edits.keys()].map(storableId))).filter(({ page, version }) => {
    const { revisionId, timestamp, title } = edits.get(pageKey(page)) ?? {};
    const isSame =
      revisionId === version.revisionId && timestamp === version.timestamp && title === page.title;
    return isSame && version.epoch > 0 && version.epoch <= standsIn;
  });
  return new Set(replayed.map(({ page }) => pageKey(page)));
}
