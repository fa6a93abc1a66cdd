import type { PageRef } from '../../../schemas/version.js';

/** A cache that may hold a page's words. */
export interface PurgeableCache {
  /** Erases what it holds of the page, or of that one revision. It is safe to repeat. */
  forget(page: PageRef, revisionId?: string): void;
}
