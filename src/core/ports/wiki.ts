import type { Observable } from 'rxjs';
import type { FeedPosition } from '../../../schemas/following.js';

/** A page as it stands now. */
export interface WikiPage {
  pageId: string;
  title: string;
  url: string;
  /** Wikitext in the main namespace. */
  isArticle: boolean;
  isRedirect: boolean;
  revisionId: string;
  /** The item that the wiki itself links the page to. */
  item?: string;
  /** Without their namespace, and only if they were asked for. */
  categories: string[];
}

export interface FoundPage extends WikiPage {
  /** The title redirects to one section of this page, so it names something else than the page does. */
  isSection: boolean;
}

export interface WikiRevision {
  timestamp: string;
  /** Absent if it is hidden. */
  text?: string;
}

/** A MediaWiki. Lookups are batched, and leave what is missing out of their answer. Any may throw `OutageError`. */
export interface Wiki {
  /** Its name, such as `enwiki`, and the time by its own clock. */
  identify(): Promise<{ id: string; time: number }>;
  pages(pageIds: string[], withCategories: boolean): Promise<Map<string, WikiPage>>;
  /** The page that each title leads to, through redirects. */
  find(titles: string[]): Promise<Map<string, FoundPage>>;
  revisions(revisionIds: string[]): Promise<Map<string, WikiRevision>>;
  /** Every article that is no redirect, in title order, from the title `from` on. */
  articles(from?: string): AsyncIterable<Pick<WikiPage, 'pageId' | 'title'>[]>;
  categoryMembers(category: string): AsyncIterable<Pick<WikiPage, 'pageId' | 'title'>[]>;
  subcategories(category: string): Promise<string[]>;
}

export interface PageChange {
  /** `hide` is of one revision's text, and `suppress` of the whole page. */
  kind: 'create' | 'edit' | 'move' | 'delete' | 'suppress' | 'restore' | 'hide';
  /** Event time, in milliseconds. */
  at: number;
  /** A wiki's log may name a deleted page only by its title. */
  pageId?: string;
  title: string;
  formerTitle?: string;
  /** The page is no article now, though it may have been one. */
  elsewhere?: boolean;
  revisionId?: string;
}

export interface ItemChange {
  kind: 'item';
  at: number;
  id: string;
  /** It was merged, deleted or restored. */
  replaced: boolean;
}

export type WikiChange = PageChange | ItemChange;

export interface ChangeBatch {
  changes: WikiChange[];
  position: FeedPosition;
}

/** Changes to a wiki's articles, or to a Wikibase's items. Each comes at least once, in no sure order. */
export interface ChangeFeed {
  /** Tells its positions from another feed's. */
  name: string;
  /** How far back it is sure to reach. */
  historyMs: number;
  /** A page that is suppressed goes with no word of it here. */
  omitsSuppressions?: boolean;
  /** What came after `position`. It completes when the server ends the connection, or fails with `OutageError`. */
  read(position: FeedPosition): Observable<ChangeBatch>;
}
