import { asyncScheduler, concat, ignoreElements, of, timer, type Observable } from 'rxjs';
import { pageKey } from '../src/core/version.js';
import { groupsMessage } from '../src/graph/page-steps.js';
import type { StalePage } from '../src/core/ports/graph.js';
import type { StreamEvent } from './events.js';
import type { Ended } from './operators/feed.js';
import { giveWay } from './operators/give-way.js';
import { pull } from './operators/pull.js';
import { PutOffPages } from './operators/put-off-pages.js';
import { deadLetter, orOneByOne, settingAside, type SetAside } from './operators/set-aside.js';
import { waitOutOutages } from './operators/wait-out-outages.js';
import { readBatch, writeFacts, type ExtractionPorts } from './operators/write-facts.js';

const BATCH_PAGES = 16;
const IDLE_MS = 500;

interface StaleBatch {
  epoch: number;
  pages: StalePage[];
}

/**
 * Reads again, from their stored prose, the pages that an older model read, always towards the newest epoch.
 * A model that only stands in for a retired one reads none. Completes when the upstream has ended and no page is stale.
 */
export function refresh(ports: ExtractionPorts, upstreamEnded: Ended): Observable<StreamEvent> {
  const setAside = settingAside();
  const putOff = new PutOffPages();
  const findStale = async (): Promise<IteratorResult<StaleBatch>> => {
    const ended = upstreamEnded();
    const { epoch, standsIn } = await ports.models.state();
    const pages =
      epoch && !standsIn
        ? await putOff.next((limit) => ports.graph.stalePages(epoch, limit), BATCH_PAGES, ended)
        : [];
    return { value: { epoch, pages }, done: ended && !pages.length };
  };
  return pull(findStale, ({ epoch, pages }) => {
    if (!pages.length) return timer(IDLE_MS).pipe(ignoreElements());
    const started = asyncScheduler.now();
    const alone = (page: StalePage): Observable<StreamEvent> =>
      refreshPage(ports, page, epoch, setAside).pipe(putOff.onFaults(page), waitOutOutages);
    return concat(refreshAll(ports, pages).pipe(orOneByOne(pages, alone)), giveWay(ports.log, started));
  }).pipe(waitOutOutages);
}

function refreshAll(ports: ExtractionPorts, pages: StalePage[]): Observable<StreamEvent> {
  return readBatch(ports, pages, async (stale, extract) => {
    const { read, write } = await extract(stale);
    if (stale.needsLabels) await ports.log.append('groups', [await groupsMessage(read, ports)]);
    return write;
  }).pipe(writeFacts(ports, 'refreshed'));
}

function refreshPage(
  ports: ExtractionPorts,
  stored: StalePage,
  epoch: number,
  setAside: SetAside,
): Observable<StreamEvent> {
  // A page that the model can't read is written with no facts, or it would stay stale for ever.
  const giveUp = (reason: string): Observable<StreamEvent> =>
    concat(
      deadLetter(ports.log, { page: pageKey(stored.page), epoch }, reason, ''),
      of([{ ...stored, version: { ...stored.version, epoch }, facts: [] }]).pipe(
        writeFacts(ports, 'refreshed'),
      ),
    );
  return refreshAll(ports, [stored]).pipe(setAside(giveUp));
}
