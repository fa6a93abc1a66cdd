import { uniq } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { LONG_AGO, measure, type HostedPage, type RevisionHead } from '../mediawiki/pages.js';
import { CATEGORY, validTitle, type Title } from '../mediawiki/titles.js';

const REMEMBERED_PAGES = 10_000;

/** A function saves memory, and must always give the same text. */
export type Text = string | (() => string);

export interface SavedRevision extends RevisionHead {
  pageId: number;
  text: Text;
  lost?: boolean;
}

export interface Page extends HostedPage {
  name: string;
  redirect?: Title;
  categories: string[];
  latest: SavedRevision;
}

export interface PageFallbacks {
  /** Its ids must differ from those of the stored pages and revisions. */
  pageByTitle?: (title: string) => { pageId: number; text: Text } | undefined;
}

export const textOf = (text: Text): string => (typeof text === 'function' ? text() : text);

/** The page that a revision makes, with all that MediaWiki derives from its text when it is saved. */
export function savedPage({ ns, title, name }: Title, revision: Omit<SavedRevision, 'size' | 'sha1'>): Page {
  const text = textOf(revision.text);
  const target = /^\s*#REDIRECT\s*:?\s*\[\[(.*?)(?:\|.*?)?\]\]/i.exec(text)?.[1];
  const live = text.replace(/<!--.*?-->|<nowiki>.*?<\/nowiki>/gs, '');
  const links = [...live.matchAll(/\[\[\s*Category\s*:([^\]|]+)(?:\|[^\]]*)?\]\]/gi)];
  const categories = uniq(links.flatMap(([, link = '']) => validTitle(link, CATEGORY)?.title ?? [])).sort();
  const latest = { ...revision, ...measure(text) };
  const redirect = target ? validTitle(target) : undefined;
  return { id: revision.pageId, ns, title, name, latest, categories, redirect };
}

/** Pages that exist only as the answers of `pageByTitle`. Each has one revision, which shares the page's id. */
export class GeneratedPages {
  /** The latest can also be found by their ids. */
  readonly recent = new LRUCache<number, Page>({ max: REMEMBERED_PAGES });

  constructor(private readonly fallbacks: PageFallbacks) {}

  byTitle(title: string): Page | undefined {
    const found = this.fallbacks.pageByTitle?.(title);
    const place = found && validTitle(title);
    if (!place) return undefined;
    const page = savedPage(place, { ...found, id: found.pageId, parentId: 0, timestamp: LONG_AGO });
    this.recent.set(page.id, page);
    return page;
  }
}

/** The live pages of a wiki. */
export class PageStore {
  readonly #byId = new Map<number, Page>();
  /** A vacated title stays as a key, so that it is not generated again. */
  readonly #byTitle = new Map<string, Page | undefined>();
  readonly #revisions = new Map<number, SavedRevision>();

  constructor(private readonly generated: GeneratedPages) {}

  byTitle(title: string): Page | undefined {
    return this.#byTitle.has(title) ? this.#byTitle.get(title) : this.generated.byTitle(title);
  }

  byId(id: number): Page | undefined {
    return this.#byId.get(id) ?? this.#generated(id);
  }

  revision(id: number): SavedRevision | undefined {
    return this.#revisions.get(id) ?? this.#generated(id)?.latest;
  }

  stored(): Page[] {
    return [...this.#byId.values()];
  }

  /** Newest first. */
  history(page: Page): SavedRevision[] {
    const revisions = [];
    for (let one: SavedRevision | undefined = page.latest; one; one = this.#revisions.get(one.parentId))
      revisions.push(one);
    return revisions;
  }

  put(page: Page, revisions: SavedRevision[] = []): void {
    const earlier = this.#byId.get(page.id);
    if (earlier) this.#byTitle.set(earlier.title, undefined);
    this.#byId.set(page.id, page);
    for (const revision of [...revisions, page.latest]) this.#revisions.set(revision.id, revision);
    this.#byTitle.set(page.title, page);
  }

  remove(page: Page): void {
    for (const { id } of this.history(page)) this.#revisions.delete(id);
    this.#byId.delete(page.id);
    this.#byTitle.set(page.title, undefined);
  }

  #generated(id: number): Page | undefined {
    const page = this.generated.recent.get(id);
    return page && !this.#byTitle.has(page.title) ? page : undefined;
  }
}
