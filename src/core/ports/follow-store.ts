import type { FollowNotes, SentPage, WaitingPage } from '../../../schemas/following.js';

export interface BacklogSize {
  /** Pages that wait because they changed, and the event time of the oldest such change. */
  changed: number;
  oldest?: number;
  /** Pages that wait to be loaded or checked. */
  loading: number;
}

/** The pages that wait to be fetched. It holds a page once, so it is no larger than the wiki. */
export interface Backlog {
  get(pageId: string): WaitingPage | undefined;
  put(page: WaitingPage): void;
  remove(pageId: string): void;
  urgent(limit: number): WaitingPage[];
  /** Once a changed page is due, up to `limit` of them, oldest first. The rest of a request is free to fill. */
  changed(now: number, limit: number): WaitingPage[];
  loading(now: number, limit: number): WaitingPage[];
  /** Adds every page that was sent and not removed. */
  addSent(reread: boolean): void;
  /** Whether all that is left is postponed until after `now`, with no change unsent. */
  isIdle(now: number): boolean;
  size(): BacklogSize;
}

export interface SentPages {
  get(pageId: string): SentPage | undefined;
  put(page: SentPage): void;
  withTitle(title: string): string[];
  /** Notes the item that a page is about. */
  watch(pageId: string, item: string | undefined): void;
  about(item: string): string[];
}

/** What is durably known of one source's pages. */
export interface FollowStore {
  backlog: Backlog;
  sent: SentPages;
  notes(): FollowNotes;
  note(changes: Partial<FollowNotes>): void;
  atomically(work: () => void): void;
}
