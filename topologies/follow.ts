import {
  concat,
  concatMap,
  defer,
  EMPTY,
  from,
  ignoreElements,
  map,
  merge,
  of,
  repeat,
  takeUntil,
  tap,
  timer,
  Subject,
  type Observable,
} from 'rxjs';
import { pageKey } from '../src/facts/version.js';
import { readLag } from '../src/following/lag.js';
import { completeScope, listScope } from '../src/following/listing.js';
import { noteChange, type Following } from '../src/following/note-changes.js';
import { prefetchLinks } from '../src/following/prefetch.js';
import type { Scope } from '../src/following/scope.js';
import { checkUnfollowed, queueListed, resume } from '../src/following/start.js';
import { fetchPages, nextPages, settle, type Outcome } from '../src/following/turn.js';
import { BUILDERS } from '../src/pipeline/status.js';
import type { FollowStore } from '../src/ports/follow-store.js';
import type { KnowledgeBase } from '../src/ports/knowledge-base.js';
import type { Log } from '../src/ports/log.js';
import type { ChangeFeed, Wiki } from '../src/ports/wiki.js';
import type { StreamEvent } from './events.js';
import { append } from './operators/append.js';
import { feed, type Ended } from './operators/feed.js';
import { pull } from './operators/pull.js';
import { deadLetter } from './operators/set-aside.js';
import { waitOutOutages } from './operators/wait-out-outages.js';

const [IDLE_MS, RECONNECT_MS, REPORT_MS, SAVE_MS] = [250, 1000, 10_000, 1000];
/** While more than this waits for the builders, edits are better left to coalesce. */
const MAX_BUILD_LAG = 100;

export interface FollowPorts {
  log: Log;
  wiki: Wiki;
  kb: KnowledgeBase;
  scope: Scope;
  feeds(): Promise<ChangeFeed[]>;
  storeOf(source: string): FollowStore;
}

export interface FollowSettings {
  setting: string;
  coalesceMs: number;
  /** The time from which a first run reads changes. */
  since?: number;
  backfill: boolean;
  /** End once every change from before the start is sent. */
  drain: boolean;
  /** Whether the builder shares this process's cache of a live Wikibase. */
  prefetch: boolean;
}

type Follower = FollowPorts & Following & FollowSettings;

/**
 * A wiki ▶ [revisions]. Its feeds only put pages on a durable backlog, so they are read at their own pace, and edits
 * coalesce there. Each turn then sends the present state of the pages that have waited longest. `files` are
 * read first, once the feeds' starting point is fixed.
 */
export function follow(
  ports: FollowPorts,
  settings: FollowSettings,
  files: Observable<StreamEvent> = EMPTY,
): Observable<StreamEvent> {
  const started = Date.now();
  const open = async (): Promise<() => Observable<StreamEvent>> => {
    const { id: source, time } = await ports.wiki.identify();
    const follower: Follower = { ...ports, ...settings, source, store: ports.storeOf(source) };
    const feeds = await ports.feeds();
    const missing = await completeScope(ports.scope, ports.wiki);
    // The wiki gives its time in whole seconds.
    const since = settings.since ?? time - (Date.now() - started) - 1000;

    const notices = resume(follower.store, feeds, { setting: settings.setting, since });
    notices.push(...missing.map((title) => `${source} has no page "${title}": it is followed if it is made`));
    return () =>
      concat(
        from(notices).pipe(map((message): StreamEvent => ({ type: 'notice', message }))),
        files,
        defer(() => following(follower, feeds, started)),
      );
  };
  return defer(open).pipe(
    waitOutOutages,
    concatMap((opened) => (typeof opened === 'function' ? opened() : of(opened))),
  );
}

function following(follower: Follower, feeds: ChangeFeed[], started: number): Observable<StreamEvent> {
  const { source, store, drain } = follower;
  const ended = new Subject<void>();
  checkUnfollowed(store);
  const listening = feeds.map((changes) => listen(follower, changes, drain ? started : Infinity));
  const work = merge(backfill(follower), ...listening).pipe(
    feed((upstreamEnded) => turns(follower, upstreamEnded)),
    tap({ complete: () => ended.next() }),
  );
  const reports = timer(0, REPORT_MS).pipe(
    map((): StreamEvent => ({ type: 'following', source, ...readLag(store) })),
  );
  return merge(reports.pipe(takeUntil(ended)), work);
}

/** A position is stored in one transaction with the changes before it, so a restart loses none. */
function listen(follower: Follower, changeFeed: ChangeFeed, until: number): Observable<StreamEvent> {
  const { store } = follower;
  const reached = new Subject<void>();
  let saved = 0;
  const connection = defer(() =>
    changeFeed.read(store.notes().positions[changeFeed.name] ?? { time: Date.now() }),
  ).pipe(
    tap(({ changes, position }) => {
      if (!changes.length && position.time < until && Date.now() - saved < SAVE_MS) return;
      saved = Date.now();
      store.atomically(() => {
        for (const change of changes) noteChange(follower, change);
        store.note({ positions: { ...store.notes().positions, [changeFeed.name]: position } });
      });
      if (position.time >= until) reached.next();
    }),
  );
  return connection.pipe(
    repeat({ delay: RECONNECT_MS }),
    waitOutOutages,
    // Batches pass the retry only to tell it that the feed works again.
    concatMap((event) => ('type' in event ? of(event) : EMPTY)),
    takeUntil(reached),
  );
}

function backfill({ scope, wiki, kb, store, backfill: wanted }: Follower): Observable<StreamEvent> {
  return defer(() => {
    const { backfill: done } = store.notes();
    if (!wanted || done === true) return EMPTY;
    const listing = listScope(scope, wiki, kb, done);
    return pull(
      () => listing.next(),
      // A dump's listing never waits, and must not keep the feeds from being read.
      (listed) => timer(0).pipe(tap(() => queueListed(store, listed))),
    ).pipe(ignoreElements(), tap({ complete: () => store.note({ backfill: true }) }));
  }).pipe(waitOutOutages);
}

function turns(follower: Follower, upstreamEnded: Ended): Observable<StreamEvent> {
  const { log, store, wiki, kb } = follower;
  const fetch = async (): Promise<IteratorResult<Outcome[]>> => {
    const done = upstreamEnded() && store.backlog.isEmpty();
    const pages = nextPages(store.backlog);
    if (!pages.length || (await log.progress('revisions', BUILDERS)).lag > MAX_BUILD_LAG)
      return { value: [], done };
    const outcomes = await fetchPages(follower, wiki, pages);
    if (follower.prefetch)
      await prefetchLinks(
        outcomes.flatMap(({ state }) => state ?? []),
        kb,
      );
    return { value: outcomes };
  };
  return pull(fetch, (outcomes) =>
    outcomes.length
      ? from(outcomes).pipe(concatMap((outcome) => send(follower, outcome)))
      : timer(IDLE_MS).pipe(ignoreElements()),
  ).pipe(waitOutOutages);
}

function send(follower: Follower, outcome: Outcome): Observable<StreamEvent> {
  const { log, source } = follower;
  const { waiting, state, erasures, lost } = outcome;
  const page = pageKey({ source, pageId: waiting.pageId });
  return concat(
    ...[state ?? [], erasures].flat().map((revision) => append(log, revision).pipe(waitOutOutages)),
    lost ? deadLetter(log, { page, revision: lost }, 'the wiki did not give its text', '') : EMPTY,
  ).pipe(tap({ complete: () => settle(follower, outcome) }));
}
