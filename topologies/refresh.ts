import {
  asyncScheduler,
  concat,
  concatMap,
  defer,
  EMPTY,
  ignoreElements,
  of,
  timer,
  type Observable,
} from 'rxjs';
import { pageKey } from '../src/facts/version.js';
import { analysePage, groupsMessage } from '../src/pipeline/page-steps.js';
import { BUILDERS } from '../src/ports/log.js';
import type { StalePage } from '../src/ports/graph.js';
import type { StreamEvent } from './events.js';
import type { Ended } from './operators/feed.js';
import { pull } from './operators/pull.js';
import { PutOffPages } from './operators/put-off-pages.js';
import { deadLetter, orOneByOne, settingAside, type SetAside } from './operators/set-aside.js';
import { waitOutOutages } from './operators/wait-out-outages.js';
import { readBatch, writeFacts, type ExtractionPorts } from './operators/write-facts.js';

const BATCH_PAGES = 16;
const IDLE_MS = 500;
/** The share of a worker's time that refreshing takes while revisions are waiting. */
const BUSY_SHARE = 0.1;

interface StaleBatch {
  epoch: number;
  pages: StalePage[];
}

/**
 * Reads again, from their stored prose, the pages that an older model read, always towards the newest epoch.
 * Completes when the upstream has ended and no page is stale.
 */
export function refresh(ports: ExtractionPorts, upstreamEnded: Ended): Observable<StreamEvent> {
  const setAside = settingAside();
  const putOff = new PutOffPages();
  const findStale = async (): Promise<IteratorResult<StaleBatch>> => {
    const ended = upstreamEnded();
    const epoch = await ports.models.epoch();
    const pages = epoch
      ? await putOff.next((limit) => ports.graph.stalePages(epoch, limit), BATCH_PAGES, ended)
      : [];
    return { value: { epoch, pages }, done: ended && !pages.length };
  };
  return pull(findStale, ({ epoch, pages }) => {
    if (!pages.length) return timer(IDLE_MS).pipe(ignoreElements());
    const started = asyncScheduler.now();
    const alone = (page: StalePage): Observable<StreamEvent> =>
      refreshPage(ports, page, epoch, setAside).pipe(putOff.onFaults(page), waitOutOutages);
    return concat(refreshAll(ports, pages).pipe(orOneByOne(pages, alone)), giveWay(ports, started));
  }).pipe(waitOutOutages);
}

function refreshAll(ports: ExtractionPorts, pages: StalePage[]): Observable<StreamEvent> {
  return readBatch(ports, pages, async (stale, extract) => {
    const page = await analysePage(stale, ports.kb);
    if (stale.needsLabels) await ports.log.append('groups', [await groupsMessage(page, ports.verdicts)]);
    return extract(page);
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

function giveWay({ log }: ExtractionPorts, started: number): Observable<never> {
  return defer(() => log.progress('revisions', BUILDERS)).pipe(
    concatMap(({ lag }) => (lag ? timer((asyncScheduler.now() - started) * (1 / BUSY_SHARE - 1)) : EMPTY)),
    ignoreElements(),
  );
}
