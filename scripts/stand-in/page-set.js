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
  const absent = new Map();
  const followed = new Set();

  function addPage(page) {
    if (!followsRedirects || !page.redirect) return void pages.set(page.id, page);
    if (followed.has(page.id)) return;
    followed.add(page.id);
    const { title, fragment, interwiki } = page.redirect;
    note('redirects', {
      from: page.title,
      to: title,
      tofragment: fragment || undefined,
      tointerwiki: interwiki,
    });
    addTitle(page.redirect);
  }

  function addTitle({ ns, title, interwiki }) {
    if (interwiki) return note('interwiki', { title, iw: interwiki });
    const page = ns < 0 ? undefined : store.byTitle(title);
    if (page) addPage(page);
    else absent.set(title, ns < 0 ? { ns, title, special: true } : { ns, title, missing: true });
  }

  for (const raw of params.list('titles')) {
    const text = raw.normalize('NFC');
    if (text !== raw) note('normalized', { fromencoded: true, from: percentEncoded(raw), to: text });
    const parsed = parseTitle(text);
    if (parsed.invalid) {
      absent.set(text, { title: text, invalidreason: parsed.invalid, invalid: true });
      continue;
    }
    if (parsed.title !== text) note('normalized', { fromencoded: false, from: text, to: parsed.title });
    addTitle(parsed);
  }

  for (const pageid of params.integers('pageids')) {
    const page = store.byId(pageid);
    if (page) addPage(page);
    else absent.set(pageid, { pageid, missing: true });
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
  if (absent.size + found.length > 0) result.pages = [...absent.values(), ...found.map(({ entry }) => entry)];
  return { found, revisions: source === 'revids' ? revisions : undefined };
}

const percentEncoded = (text) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
