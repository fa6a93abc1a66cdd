import { ApiError } from './action-api.js';
import { parseTitle } from './titles.js';

const SOURCES = ['titles', 'pageids', 'revids'];

/**
 * Finds the pages that a query names, and notes in `result` how each name was read.
 * @returns {{ found: { page: object, entry: object }[], revisions?: object[] }} In the order of their ids.
 */
export function resolvePages(store, params, result) {
  const [source, other] = SOURCES.filter((name) => params.get(name));
  if (other) throw new ApiError('multisource', `The "${other}" parameter cannot be used with "${source}".`);
  const followsRedirects = params.has('redirects') && source !== 'revids';
  const note = (name, value) => void (result[name] ??= []).push(value);
  const pages = new Map();
  const [unusable, missingTitles, missingIds] = [new Map(), new Map(), []];
  const redirects = new Map();

  const addPage = (page) => (followsRedirects && page.redirect ? redirects : pages).set(page.id, page);

  function addTitle({ ns, title, interwiki }) {
    if (interwiki) return note('interwiki', { title, iw: interwiki });
    if (ns < 0) return unusable.set(title, { ns, title, special: true });
    const page = store.byTitle(title);
    return page ? addPage(page) : missingTitles.set(title, { ns, title, missing: true });
  }

  const titles = params.list('titles');
  for (const raw of titles.filter((text) => text !== text.normalize('NFC'))) {
    note('normalized', { fromencoded: true, from: percentEncoded(raw), to: raw.normalize('NFC') });
    params.warn('query', 'The value passed for "titles" contains invalid or non-normalized data.');
  }
  for (const text of titles.map((raw) => raw.normalize('NFC'))) {
    const parsed = parseTitle(text);
    if (parsed.invalid) {
      unusable.set(text, { title: text, invalidreason: parsed.invalid, invalid: true });
      continue;
    }
    if (parsed.title !== text) note('normalized', { fromencoded: false, from: text, to: parsed.title });
    addTitle(parsed);
  }

  for (const pageid of params.integers('pageids')) {
    const page = store.byId(pageid);
    if (page) addPage(page);
    else missingIds.push({ pageid, missing: true });
  }

  // The map grows as it is read, so a chain is followed to its end and a loop only once.
  for (const { title: from, redirect } of redirects.values()) {
    const { title: to, fragment, interwiki } = redirect;
    note('redirects', { from, to, tofragment: fragment || undefined, tointerwiki: interwiki });
    addTitle(redirect);
  }

  const revisions = [];
  for (const revid of params.integers('revids').sort((a, b) => a - b)) {
    const revision = store.revision(revid);
    if (revision) {
      revisions.push(revision);
      addPage(store.byId(revision.pageId));
    } else {
      (result.badrevids ??= {})[revid] = { revid, missing: true };
    }
  }

  const found = [...pages.values()]
    .sort((a, b) => a.id - b.id)
    .map((page) => ({ page, entry: { pageid: page.id, ns: page.ns, title: page.title } }));
  const withoutIds = [...unusable.values(), ...missingTitles.values()].reverse();
  const withIds = [...missingIds, ...found.map(({ entry }) => entry)].sort((a, b) => a.pageid - b.pageid);
  if (withoutIds.length + withIds.length > 0) result.pages = [...withoutIds, ...withIds];
  return { found, revisions: source === 'revids' ? revisions : undefined };
}

const percentEncoded = (text) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
