import { concat, concatMap, EMPTY, from, ignoreElements, tap, timer, type Observable } from 'rxjs';
import { pageKey } from '../src/core/version.js';
import type { Following } from '../src/follow/note-changes.js';
import { prefetchLinks } from '../src/follow/prefetch.js';
import { settle, type FetchOutcome } from '../src/follow/settle.js';
import { fetchPages, nextPages, PAGES_A_TURN, removals } from '../src/follow/turn.js';
import { RequestFault } from '../src/core/ports/errors.js';
import { BUILDERS, type Log } from '../src/core/ports/log.js';
import type { Wiki } from '../src/core/ports/wiki.js';
import type { StreamEvent } from './events.js';
import { append } from './operators/append.js';
import type { Ended } from './operators/feed.js';
import { pull } from './operators/pull.js';
import { deadLetter } from './operators/set-aside.js';
import { waitOutOutages } from './operators/wait-out-outages.js';

const IDLE_MS = 250;
/** While more than this waits for the builders, edits are better left to coalesce. */
const MAX_BUILD_LAG = 100;

type TurnPorts = Following & { log: Log; wiki: Wiki; prefetch: boolean };
type Taken = FetchOutcome & { fault?: string };

/** The backlog ▶ [revisions], a batch at a time. One that a server fails on is halved until the page at fault is alone. */
export function turns(ports: TurnPorts, upstreamEnded: Ended): Observable<StreamEvent> {
  const { log, store, wiki, kb } = ports;
  let size = PAGES_A_TURN;
  const take = async (): Promise<IteratorResult<Taken[]>> => {
    const urgent = removals(ports);
    if (urgent.length) return { value: urgent };
    const pages = nextPages(store.backlog, size);
    if (!pages.length) return { value: [], done: upstreamEnded() && store.backlog.isIdle(Date.now()) };
    if ((await log.progress('revisions', BUILDERS)).lag > MAX_BUILD_LAG) return { value: [] };
    try {
      const outcomes = await fetchPages(ports, wiki, pages);
      if (ports.prefetch)
        await prefetchLinks(
          outcomes.flatMap(({ state }) => state ?? []),
          kb,
        );
      size = Math.min(PAGES_A_TURN, size + Math.ceil(size / 4));
      return { value: outcomes };
    } catch (error) {
      if (!(error instanceof RequestFault)) throw error;
      if (pages.length === 1)
        return { value: pages.map((waiting) => ({ waiting, next: 'put-off', fault: error.message })) };
      size = Math.floor(pages.length / 2);
      throw error;
    }
  };
  return pull(take, (outcomes) =>
    outcomes.length
      ? from(outcomes).pipe(concatMap((outcome) => send(ports, outcome)))
      : timer(IDLE_MS).pipe(ignoreElements()),
  ).pipe(waitOutOutages);
}

function send(ports: TurnPorts, outcome: Taken): Observable<StreamEvent> {
  const { log, source } = ports;
  const { waiting, state, erasures = [], lost, fault } = outcome;
  const page = pageKey({ source, pageId: waiting.pageId });
  const notices: StreamEvent[] = fault
    ? [{ type: 'notice', message: `Page ${page} is put off, and will be tried again: ${fault}` }]
    : [];
  return concat(
    notices,
    ...[state ?? [], erasures].flat().map((revision) => append(log, revision).pipe(waitOutOutages)),
    lost
      ? deadLetter(log, { page, revision: lost }, 'the wiki told of it, and does not give its text', '')
      : EMPTY,
  ).pipe(tap({ complete: () => settle(ports, outcome) }));
}
