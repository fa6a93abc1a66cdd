import {
  asyncScheduler,
  concat,
  concatMap,
  defer,
  EMPTY,
  from,
  ignoreElements,
  mergeAll,
  type Observable,
} from 'rxjs';
import { VerdictMessage } from '../schemas/verdict.js';
import { pageKey } from '../src/core/version.js';
import { range } from '../src/core/lists.js';
import { groupsMessage, readPage } from '../src/graph/page-steps.js';
import type { StoredPage } from '../src/core/ports/graph.js';
import type { Checkpoints } from '../src/core/ports/local-state.js';
import { BUILDERS, type LogRecord } from '../src/core/ports/log.js';
import { recordAt } from '../src/log/record-at.js';
import { applyVerdicts } from '../src/graph/review/review.js';
import { parseMessage } from '../src/log/topic-follower.js';
import type { BuildPorts } from './build.js';
import type { StreamEvent } from './events.js';
import { consume } from './operators/consume.js';
import type { Ended } from './operators/feed.js';
import { PUT_OFF_MS, puttingOff } from './operators/put-off.js';
import { waitOutOutages } from './operators/wait-out-outages.js';

/** The offsets of the verdicts that have a page still to label. Their topic's order matters, so they wait here. */
class PutOffVerdicts {
  constructor(private readonly checkpoints: Checkpoints) {}

  get offsets(): number[] {
    return range(this.checkpoints.get('verdicts put off')).map((i) =>
      this.checkpoints.get(`verdict put off ${i}`),
    );
  }

  set(offset: number, isPutOff: boolean): void {
    const offsets = [...this.offsets.filter((other) => other !== offset), ...(isPutOff ? [offset] : [])];
    const places = offsets.map((each, i): [string, number] => [`verdict put off ${i}`, each]);
    this.checkpoints.set({ ...Object.fromEntries(places), 'verdicts put off': offsets.length });
  }
}

/**
 * [verdicts] ▶ the stored pages that state each fact ▶ label ▶ [groups]. A verdict with a page whose lookups fail is
 * in force at once, and its pages are labelled again at each start and every few minutes, until that succeeds.
 */
export function relabel(ports: BuildPorts, upstreamEnded: Ended): Observable<StreamEvent> {
  const putOff = new PutOffVerdicts(ports.checkpoints);

  async function label(stored: StoredPage): Promise<void> {
    const page = await readPage(stored, (await ports.models.serving())?.files ?? ports.starter(), ports);
    await ports.log.append('groups', [await groupsMessage(page, ports)]);
  }

  function take(record: LogRecord): Observable<StreamEvent> {
    let hasFault = false;
    const pagesOf = async (): Promise<StoredPage[]> => {
      const { fact, pages } = parseMessage(VerdictMessage, record);
      // The reviewer's own process may have been stopped before it reached the graph.
      await applyVerdicts(ports, [fact]);
      return ports.graph.pages(pages);
    };
    const labelled = (stored: StoredPage): Observable<StreamEvent> =>
      defer(() => label(stored)).pipe(
        ignoreElements(),
        puttingOff(pageKey(stored.page), () => (hasFault = true)),
        waitOutOutages,
      );
    const note = defer(async () => putOff.set(record.offset, hasFault)).pipe(ignoreElements());
    return concat(defer(pagesOf).pipe(mergeAll(), concatMap(labelled)), note);
  }

  let due = -Infinity;
  const takeAgain = (offset: number): Observable<StreamEvent> =>
    defer(() => recordAt(ports.log, 'verdicts', offset)).pipe(
      concatMap((record) => (record ? take(record) : EMPTY)),
      waitOutOutages,
    );
  const whenDue = defer(() => {
    if (asyncScheduler.now() < due) return EMPTY;
    due = asyncScheduler.now() + PUT_OFF_MS;
    return from(putOff.offsets).pipe(concatMap(takeAgain));
  });

  return concat(
    whenDue,
    consume(ports, { topic: 'verdicts', group: BUILDERS, upstreamEnded, handle: take, between: whenDue }),
  );
}
