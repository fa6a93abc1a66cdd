import { WaitingPage } from '../../schemas/following.js';
import type { FollowStore } from '../ports/follow-store.js';
import type { ChangeFeed } from '../ports/wiki.js';
import type { Listed } from './listing.js';

export interface Start {
  /** Stands for all that decides what comes of a page: the scope, the knowledge base, the log and the graph. */
  setting: string;
  /** Where a feed that was never read begins. */
  since: number;
}

/** Fixes where each feed goes on, and queues what it can't be relied on to tell. Gives what the user should know. */
export function resume(store: FollowStore, feeds: ChangeFeed[], { setting, since }: Start): string[] {
  const notes = store.notes();
  const notices: string[] = [];
  const recheck = (notice: string): void => {
    store.backlog.addSent(true);
    store.note({ backfill: undefined });
    notices.push(notice);
  };
  store.atomically(() => {
    if (notes.setting !== undefined && notes.setting !== setting)
      recheck('The scope or another setting has changed, so every followed page is read again');

    // A feed that is new beside the others takes over from the one that it replaces.
    const first = Math.min(since, ...Object.values(notes.positions).map(({ time }) => time));
    const positions = feeds.map(({ name }) => [name, notes.positions[name] ?? { time: first }] as const);
    store.note({ setting, positions: Object.fromEntries(positions) });
    if (
      feeds.some(({ name, historyMs }) => (store.notes().positions[name]?.time ?? 0) < Date.now() - historyMs)
    ) {
      recheck(
        "The wiki's feed may not reach back to where it was left, so every followed page is read again. " +
          'Pass --backfill to find the pages that were made meanwhile',
      );
    }
  });
  return notices;
}

/** Pages that came from files before the wiki was first followed may have changed since. */
export function checkUnfollowed(store: FollowStore): void {
  if (store.notes().followed) return;
  store.atomically(() => {
    store.backlog.addSent(false);
    store.note({ followed: true });
  });
}

export function queueListed(store: FollowStore, { pageIds, resumeFrom }: Listed): void {
  store.atomically(() => {
    for (const pageId of pageIds)
      if (!store.backlog.get(pageId)) store.backlog.put(WaitingPage.parse({ pageId, due: 0 }));
    if (resumeFrom !== undefined) store.note({ backfill: resumeFrom });
  });
}
