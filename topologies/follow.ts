import { EMPTY, from, map, merge, timer, type Observable } from 'rxjs';
import type { Log } from '../src/core/ports/log.js';
import type { ChangeFeed, Wiki } from '../src/core/ports/wiki.js';
import type { Admission } from '../src/follow/admit.js';
import { readLag } from '../src/follow/lag.js';
import { completeScope, listScope, type ListedPages } from '../src/follow/listing.js';
import type { Following } from '../src/follow/note-changes.js';
import { checkUnfollowed, queueListed, resume } from '../src/follow/start.js';
import { notice, type StreamEvent } from './events.js';
import { alongside } from './operators/alongside.js';
import { chain } from './operators/chain.js';
import { deferSequence, pause } from './operators/sequence.js';
import { fetchBacklog } from './sources/backlog.js';
import { listen } from './sources/listen.js';
import { pullFrom } from './sources/pull.js';
import { appendRevision } from './stages/append-revision.js';

const REPORT_MS = 10_000;

interface FollowPorts extends Admission {
  log: Log;
  wiki: Wiki;
  feeds(): Promise<ChangeFeed[]>;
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
 * A wiki's feeds and listings ▶ the backlog ▶ fetch ▶ [revisions]. Edits coalesce on the backlog, which is durable.
 * `files` are read first, once the feeds' starting point is fixed.
 */
export function follow(
  ports: FollowPorts,
  settings: FollowSettings,
  files: Observable<StreamEvent> = EMPTY,
): Observable<StreamEvent> {
  const started = Date.now();
  return deferSequence(async () => {
    const { id: source, time } = await ports.wiki.identify();
    const store = ports.storeOf(source);
    const feeds = await ports.feeds();
    const doubts = await completeScope(ports.scope, ports.wiki, ports.kb);
    // The wiki gives its time in whole seconds.
    const since = settings.since ?? time - (Date.now() - started) - 1000;
    const notices = [...doubts, ...resume(store, feeds, { setting: settings.setting, since })].map(notice);
    const live = following({ ...ports, ...settings, source, store }, feeds, started);
    return [from(notices), files, () => checkUnfollowed(store), live];
  });
}

function following(follower: Follower, feeds: ChangeFeed[], started: number): Observable<StreamEvent> {
  const { source, store, log } = follower;
  const until = follower.drain ? started : Infinity;
  const lag = (): StreamEvent => ({ type: 'following', source, ...readLag(store) });
  return merge(backfill(follower), ...feeds.map((feed) => listen(follower, feed, until))).pipe(
    chain((ended) => fetchBacklog(follower, ended, appendRevision(log))),
    alongside(timer(0, REPORT_MS).pipe(map(lag))),
  );
}

/** The scope's present pages ▶ the backlog, once. */
function backfill({ scope, wiki, kb, store, backfill: isWanted }: Follower): Observable<StreamEvent> {
  async function* rest(): AsyncGenerator<ListedPages> {
    const { backfill: upTo } = store.notes();
    if (!isWanted || upTo === true) return;
    yield* listScope(scope, wiki, kb, upTo);
    store.note({ backfill: true });
  }
  // A dump's listing never waits, and must not keep the feeds from being read.
  return pullFrom(rest, (listed) => [pause(0), () => queueListed(store, listed)]);
}
