import {
  concat,
  concatMap,
  defer,
  EMPTY,
  filter,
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
import { readLag } from '../src/follow/lag.js';
import { completeScope, listScope } from '../src/follow/listing.js';
import { noteChange, type Following } from '../src/follow/note-changes.js';
import type { PageScope } from '../src/follow/scope.js';
import { bridgeGap, checkDaily, checkUnfollowed, queueListed, resume } from '../src/follow/start.js';
import type { FollowStore } from '../src/core/ports/follow-store.js';
import type { KnowledgeBase } from '../src/core/ports/knowledge-base.js';
import type { Log } from '../src/core/ports/log.js';
import type { ChangeBatch, ChangeFeed, Wiki } from '../src/core/ports/wiki.js';
import type { StreamEvent } from './events.js';
import { feed } from './operators/feed.js';
import { pull } from './operators/pull.js';
import { waitOutOutages } from './operators/wait-out-outages.js';
import { turns } from './turns.js';

const [RECONNECT_MS, REPORT_MS, SAVE_MS] = [1000, 10_000, 1000];

interface FollowPorts {
  log: Log;
  wiki: Wiki;
  kb: KnowledgeBase;
  scope: PageScope;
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

const notice = (message: string): StreamEvent => ({ type: 'notice', message });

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
    const doubts = await completeScope(ports.scope, ports.wiki, ports.kb);
    // The wiki gives its time in whole seconds.
    const since = settings.since ?? time - (Date.now() - started) - 1000;

    const notices = [...doubts, ...resume(follower.store, feeds, { setting: settings.setting, since })];
    return () =>
      concat(
        notices.map(notice),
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
  let [saved, wasTooOld] = [0, false];
  const save = ({ changes, position }: ChangeBatch): void => {
    if (!changes.length && position.time < until && Date.now() - saved < SAVE_MS) return;
    saved = Date.now();
    store.atomically(() => {
      for (const change of changes) noteChange(follower, change);
      store.note({ positions: { ...store.notes().positions, [changeFeed.name]: position } });
    });
    if (changeFeed.omitsSuppressions) checkDaily(store);
    if (position.time >= until) reached.next();
  };
  const connection = defer(() => {
    const position = store.notes().positions[changeFeed.name] ?? { time: Date.now() };
    const isTooOld = position.time < Date.now() - changeFeed.historyMs;
    const notices = isTooOld && !wasTooOld ? [notice(bridgeGap(store))] : [];
    wasTooOld = isTooOld;
    // A batch that gets further goes through the retry, to tell it that the feed works again.
    return concat(
      notices,
      changeFeed.read(position).pipe(
        tap(save),
        filter((batch) => batch.position.time > position.time),
      ),
    );
  });
  return connection.pipe(
    repeat({ delay: RECONNECT_MS }),
    waitOutOutages,
    filter((event) => 'type' in event),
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
