import type { FollowStore } from '../core/ports/follow-store.js';

export interface WikiLag {
  /** The age of the oldest change that has not reached the `revisions` topic, whether or not we have heard of it. */
  lagSeconds: number;
  /** Changed pages that wait to be fetched, and pages that wait for a backfill or a check. */
  waiting: number;
  loading: number;
}

export function readLag(store: FollowStore): WikiLag {
  const { changed, oldest = Date.now(), loading } = store.backlog.size();
  const heard = Object.values(store.notes().positions).map(({ time }) => time);
  const lagSeconds = Math.max(0, Math.round((Date.now() - Math.min(oldest, ...heard)) / 1000));
  return { lagSeconds, waiting: changed, loading };
}
