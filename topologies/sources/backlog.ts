import { EMPTY, of, type Observable, type OperatorFunction } from 'rxjs';
import type { Revision } from '../../schemas/revision.js';
import { RequestFault } from '../../src/core/ports/errors.js';
import { BUILDERS, type Log } from '../../src/core/ports/log.js';
import type { Wiki } from '../../src/core/ports/wiki.js';
import { pageKey } from '../../src/core/version.js';
import type { Following } from '../../src/follow/note-changes.js';
import { prefetchLinks } from '../../src/follow/prefetch.js';
import { settle, type FetchOutcome } from '../../src/follow/settle.js';
import { fetchPages, nextPages, PAGES_A_TURN, removals } from '../../src/follow/turn.js';
import type { StreamEvent } from '../events.js';
import type { Ended } from '../operators/chain.js';
import { deadLetter } from '../operators/dead-letter.js';
import { postponed } from '../operators/postpone.js';
import { pause, type Step } from '../operators/sequence.js';
import { pull } from './pull.js';

const IDLE_MS = 250;
/** While more than this waits for the builders, edits are better left to coalesce. */
const MAX_BUILD_LAG = 100;
const LOST = 'the wiki told of it, and does not give its text';

type Fetched = FetchOutcome & { fault?: string };

/**
 * Fetches the pages that have waited longest, sends their revisions through `pipeline`, and then takes them off the
 * backlog. A batch that a server fails on is halved until the page at fault is alone.
 */
export function fetchBacklog(
  ports: Following & { log: Log; wiki: Wiki; prefetch: boolean },
  upstreamEnded: Ended,
  pipeline: OperatorFunction<Revision, StreamEvent>,
): Observable<StreamEvent> {
  const { log, store, source, wiki, kb } = ports;
  let size = PAGES_A_TURN;

  async function fetch(): Promise<Fetched[] | undefined> {
    const urgent = removals(ports);
    if (urgent.length) return urgent;
    const pages = nextPages(store.backlog, size);
    if (!pages.length) return upstreamEnded() && store.backlog.isIdle(Date.now()) ? undefined : [];
    if ((await log.progress('revisions', BUILDERS)).lag > MAX_BUILD_LAG) return [];
    try {
      const outcomes = await fetchPages(ports, wiki, pages);
      const revisions = outcomes.flatMap(({ state }) => state ?? []);
      if (ports.prefetch) await prefetchLinks(revisions, kb);
      size = Math.min(PAGES_A_TURN, size + Math.ceil(size / 4));
      return outcomes;
    } catch (error) {
      if (!(error instanceof RequestFault)) throw error;
      if (pages.length === 1)
        return pages.map((waiting) => ({ waiting, next: 'postpone', fault: error.message }));
      size = Math.floor(pages.length / 2);
      throw error;
    }
  }

  function send(outcome: Fetched): Step[] {
    const { waiting, state, erasures = [], lost, fault } = outcome;
    const page = pageKey({ source, pageId: waiting.pageId });
    return [
      fault ? of(postponed(page, fault)) : EMPTY,
      ...[state ?? [], erasures].flat().map((revision) => of(revision).pipe(pipeline)),
      lost ? deadLetter(log, { page, revision: lost })(LOST) : EMPTY,
      () => settle(ports, outcome),
    ];
  }
  return pull(fetch, (outcomes) => (outcomes.length ? outcomes.flatMap(send) : [pause(IDLE_MS)]));
}
