import { WaitingPage } from '../../schemas/following.js';
import type { FollowStore } from '../core/ports/follow-store.js';
import type { ChangeFeed } from '../core/ports/wiki.js';
import type { ListedPages } from './listing.js';

const CHECK_MS = 24 * 60 * 60 * 1000;

export interface Start {
  /** Stands for all that decides what comes of a page: the scope, the knowledge base, the log and the graph. */
  setting: string;
  /** Where a feed that was never read begins. */
  since: number;
}

/** Queues every followed page, and lets a backfill list the scope anew. */
function readAllAgain(store: FollowStore): void {
  store.backlog.addSent(true);
  store.note({ backfill: undefined });
}

/** Fixes where each feed goes on, and queues what a change of settings calls for. Gives what the user should know. */
export function resume(store: FollowStore, feeds: ChangeFeed[], { setting, since }: Start): string[] {
  const notes = store.notes();
  const hasChanged = notes.setting !== undefined && notes.setting !== setting;
  // A feed that is new beside the others takes over from the one that it replaces.
  const first = Math.min(since, ...Object.values(notes.positions).map(({ time }) => time));
  const positions = feeds.map(({ name }) => [name, notes.positions[name] ?? { time: first }] as const);
  store.atomically(() => {
    if (hasChanged) readAllAgain(store);
    store.note({ setting, positions: Object.fromEntries(positions) });
  });
  return hasChanged ? ['The scope or another setting has changed, so every followed page is read again'] : [];
}

/** For when a feed was left for longer than it is sure to remember. Gives what the user should know. */
export function bridgeGap(store: FollowStore): string {
  store.atomically(() => readAllAgain(store));
  return (
    "The wiki's feed may not reach back to where it was left, so every followed page is read again. " +
    'Start with --backfill to find the pages that were made meanwhile'
  );
}

/** Pages that came from files may have changed, or gone, since those were made. */
export function checkUnfollowed(store: FollowStore): void {
  if (store.notes().followed) return;
  store.atomically(() => {
    store.backlog.addSent(false);
    store.note({ followed: true });
  });
}

/** Only asking for a page shows that it went with no word in the feed. That takes one request for fifty pages. */
export function checkDaily(store: FollowStore): void {
  if (Date.now() - (store.notes().checkedAt ?? 0) < CHECK_MS) return;
  store.atomically(() => {
    store.backlog.addSent(false);
    store.note({ checkedAt: Date.now() });
  });
}

export function queueListed(store: FollowStore, { pageIds, resumeFrom }: ListedPages): void {
  store.atomically(() => {
    for (const pageId of pageIds)
      if (!store.backlog.get(pageId)) store.backlog.put(WaitingPage.parse({ pageId, due: 0 }));
    if (resumeFrom !== undefined) store.note({ backfill: resumeFrom });
  });
}
