import { sortBy } from 'es-toolkit';
import { ApiRefusal, type Params } from '../mediawiki/action-api.js';
import type { Result } from '../mediawiki/query.js';
import { parseTitle, type Title } from '../mediawiki/titles.js';
import type { Page, PageStore, SavedRevision } from './page-store.js';

/** What the result says of a page, which each module adds to. */
export type Entry = Result & { pageid?: number; ns?: number; revisions?: object[]; categories?: object[] };

export interface PageSet {
  /** In the order of their ids. */
  found: { page: Page; entry: Entry }[];
  missing: Entry[];
  /** Those that `revids` names. */
  revisions?: SavedRevision[];
}

/** Finds the pages that a query names, and notes in `result` how each name was read. */
export function resolvePages(store: PageStore, params: Params, result: Result): PageSet {
  const [source, other] = ['titles', 'pageids', 'revids'].filter((name) => params.get(name));
  if (other) throw new ApiRefusal('multisource', `The "${other}" parameter cannot be used with "${source}".`);
  const followsRedirects = params.has('redirects') && source !== 'revids';
  const note = (name: string, value: object): void => void ((result[name] ??= []) as object[]).push(value);
  const [pages, redirects] = [new Map<number, Page>(), new Map<string, Title>()];
  const [unusable, missingTitles] = [new Map<string, Entry>(), new Map<string, Entry>()];
  const missingIds: Entry[] = [];

  function addPage(page: Page | undefined): boolean {
    if (page?.redirect && followsRedirects) redirects.set(page.title, page.redirect);
    else if (page) pages.set(page.id, page);
    return page !== undefined;
  }
  function addTitle({ ns, title, interwiki }: Title): void {
    if (interwiki) note('interwiki', { title, iw: interwiki });
    else if (ns < 0) unusable.set(title, { ns, title, special: true });
    else if (!addPage(store.byTitle(title))) missingTitles.set(title, { ns, title, missing: true });
  }

  const titles = params.list('titles');
  for (const raw of titles.filter((text) => text !== text.normalize('NFC'))) {
    note('normalized', { fromencoded: true, from: percentEncoded(raw), to: raw.normalize('NFC') });
    params.warn('query', 'The value passed for "titles" contains invalid or non-normalized data.');
  }
  for (const text of titles.map((raw) => raw.normalize('NFC'))) {
    const parsed = parseTitle(text);
    if ('invalid' in parsed) {
      unusable.set(text, { title: text, invalidreason: parsed.invalid, invalid: true });
      continue;
    }
    if (parsed.title !== text) note('normalized', { fromencoded: false, from: text, to: parsed.title });
    addTitle(parsed);
  }
  for (const pageid of params.integers('pageids'))
    if (!addPage(store.byId(pageid))) missingIds.push({ pageid, missing: true });

  // The map grows as it is read, so a chain is followed to its end and a loop only once.
  for (const [from, to] of redirects) {
    note('redirects', {
      from,
      to: to.title,
      tofragment: to.fragment || undefined,
      tointerwiki: to.interwiki,
    });
    addTitle(to);
  }

  const revisions: SavedRevision[] = [];
  for (const revid of params.integers('revids').sort((a, b) => a - b)) {
    const revision = store.revision(revid);
    if (revision && addPage(store.byId(revision.pageId))) revisions.push(revision);
    else ((result.badrevids ??= {}) as Result)[revid] = { revid, missing: true };
  }

  const found = sortBy([...pages.values()], ['id']).map((page) => ({
    page,
    entry: { pageid: page.id, ns: page.ns, title: page.title },
  }));
  const withoutIds = [...unusable.values(), ...missingTitles.values()].reverse();
  const withIds = sortBy<Entry>([...missingIds, ...found.map(({ entry }) => entry)], ['pageid']);
  if (withoutIds.length + withIds.length > 0) result.pages = [...withoutIds, ...withIds];
  return {
    found,
    missing: [...missingTitles.values()],
    revisions: source === 'revids' ? revisions : undefined,
  };
}

const percentEncoded = (text: string): string =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
