import { WaitingPage } from '../../schemas/following.js';
import type { Revision } from '../../schemas/revision.js';
import { isRemoval } from '../core/version.js';
import { asSent } from './admit.js';
import type { Following } from './note-changes.js';
import { REPLICA_LAG_MS } from './page-state.js';

/** What a turn made of a page. */
export interface FetchOutcome {
  waiting: WaitingPage;
  /** The page's new state, if it has one, and then the revisions to erase. */
  state?: Revision;
  erasures?: Revision[];
  /** A revision that the wiki told of, and would not give. */
  lost?: string;
  /**
   * `confirm`: only events were heeded, and the wiki is still to be asked. `retry`: it is behind its own events.
   * `postpone`: a request for this page alone has failed.
   */
  next: 'done' | 'confirm' | 'retry' | 'postpone';
}

const RETRY = { firstMs: 2000, longestMs: 60_000 };
const POSTPONE = { firstMs: 60_000, longestMs: 60 * 60_000 };
const REMEMBERED_ERASURES = 100;

const after = ({ firstMs, longestMs }: typeof RETRY, times: number): number =>
  Date.now() + Math.min(longestMs, firstMs * 2 ** times);

/** The page as it goes on waiting. `now` has what was noted of it while the turn ran. */
function remainder(
  { waiting, next, state }: FetchOutcome,
  now: WaitingPage,
  coalesceMs: number,
): WaitingPage | undefined {
  const { pageId, latest, tries, failures, itemSettles = 0 } = now;
  if (next === 'retry') return { ...now, tries: tries + 1, due: after(RETRY, tries) };
  if (next === 'postpone')
    return { ...now, failures: failures + 1, changed: undefined, due: after(POSTPONE, failures) };
  if (now.stamp !== waiting.stamp)
    return { ...now, tries: 0, failures: 0, changed: now.touched, due: Date.now() + coalesceMs };
  if (next === 'confirm') {
    // A deletion's event may be a repeat, from before a restore.
    const isGone = latest?.kind === 'delete' || latest?.kind === 'suppress';
    return isGone
      ? WaitingPage.parse({ pageId, due: Date.now() + REPLICA_LAG_MS })
      : { ...now, urgent: false };
  }
  return Date.parse(state?.subjectAsOf ?? '') < itemSettles ? { ...now, due: itemSettles } : undefined;
}

/** Notes what reached the topic, and takes the page off the backlog if nothing is left to do for it. */
export function settle({ store, scope, coalesceMs }: Following, outcome: FetchOutcome): void {
  const { backlog, sent } = store;
  const { waiting, state, erasures = [] } = outcome;
  const { pageId } = waiting;
  store.atomically(() => {
    const held = sent.get(pageId);
    const newest = state ? asSent(state) : held;
    const erased = [...(held?.erased ?? []), ...erasures.map(({ revisionId }) => revisionId)].slice(
      -REMEMBERED_ERASURES,
    );
    if (newest)
      sent.put({
        ...newest,
        erased,
        listedAs: newest.kind === 'suppress' ? undefined : (scope.listed.get(pageId) ?? held?.listedAs),
      });
    if (state && isRemoval(state)) sent.watch(pageId, undefined);
    const left = remainder(outcome, backlog.get(pageId) ?? waiting, coalesceMs);
    if (left) backlog.put(left);
    else backlog.remove(pageId);
  });
}
