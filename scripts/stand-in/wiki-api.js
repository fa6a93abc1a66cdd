import { ApiError } from './action-api.js';
import { resolvePages } from './page-set.js';
import { memberType } from './page-store.js';
import { revisions } from './prop-revisions.js';
import { continuationOf, query, redirectFilter, takeRows } from './query.js';
import { CATEGORY, NAMESPACES, parseTitle, underscored } from './titles.js';

const MEMBER_TYPES = ['page', 'subcat', 'file'];

/** The actions of a Wikipedia. */
export function wikiActions(wiki, wikidata) {
  const modules = (store) => ({
    site: wiki.site,
    namespaces: NAMESPACES,
    resolvePages: (params, result) => resolvePages(store, params, result),
    props: {
      info: { prefix: 'in', run: (_, result) => info(store, result, wiki.site) },
      revisions: { prefix: 'rv', run: (params, _, pages) => revisions(store, params, pages) },
      pageprops: { prefix: 'pp', run: (params, _, pages) => pageProps(wikidata, params, pages) },
      categories: { prefix: 'cl', run: (params, _, pages) => categories(params, pages) },
    },
    lists: {
      allpages: { prefix: 'ap', run: (params, result) => allPages(store, params, result) },
      categorymembers: { prefix: 'cm', run: (params, result) => categoryMembers(store, params, result) },
    },
  });
  return { query: (params) => query(params, modules(wiki.replica)) };
}

function info(store, { pages = [] }, { lang }) {
  for (const entry of pages.filter(({ ns }) => ns >= 0)) {
    const language = { pagelanguage: lang, pagelanguagehtmlcode: lang, pagelanguagedir: 'ltr' };
    Object.assign(entry, { contentmodel: 'wikitext', ...language });
    if (entry.missing) continue;
    const { latest, redirect } = store.byId(entry.pageid);
    Object.assign(entry, { touched: latest.timestamp, lastrevid: latest.id, length: latest.size });
    if (redirect) entry.redirect = true;
    if (!latest.parentId) entry.new = true;
  }
}

function pageProps(wikidata, params, { found }) {
  const wanted = params.list('ppprop');
  if (wanted.length > 0 && !wanted.includes('wikibase_item')) return;
  for (const { page, entry } of found) {
    const item = wikidata.itemOf(page.title);
    if (item) entry.pageprops = { wikibase_item: item };
  }
}

/** `cllimit` counts over all the pages, not for each. */
function categories(params, { found }) {
  const [fromId = 0, fromName] = continuationOf(params, 'clcontinue', /^\d+\|/)?.split('|') ?? [];
  const only = params.list('clcategories').map((text) => parseTitle(text).title);
  const links = found.flatMap(({ page, entry }) =>
    page.categories
      .filter((title) => only.length === 0 || only.includes(title))
      .map((title) => ({ entry, title, name: underscored(parseTitle(title).name) }))
      .filter(({ name }) => page.id > Number(fromId) || (page.id === Number(fromId) && name >= fromName))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .map((link) => [`${page.id}|${link.name}`, link]),
  );
  const { rows, next } = takeRows(links, params.limit('categories', 'cllimit'));
  for (const { entry, title } of rows) (entry.categories ??= []).push({ ns: CATEGORY, title });
  return next;
}

function allPages(store, params, result) {
  const [ns = 0] = params.integers('apnamespace');
  const [from, prefix] = ['apfrom', 'apprefix'].map((name) => underscored(params.get(name) ?? ''));
  const start = [from, prefix, params.get('apcontinue') ?? ''].sort().at(-1);
  const isWanted = redirectFilter(params, 'apfilterredir');
  function* pairs() {
    for (const name of store.names.from(ns, start)) {
      if (!name.startsWith(prefix)) return;
      const page = store.byTitle(parseTitle(name, ns).title);
      if (isWanted(page)) yield [name, { pageid: page.id, ns, title: page.title }];
    }
  }
  const { rows, next } = takeRows(pairs(), params.limit('allpages', 'aplimit'));
  result.allpages = rows;
  return next;
}

function categoryMembers(store, params, result) {
  const category = parseTitle(params.required('cmtitle'));
  if (category.invalid) throw new ApiError('invalidtitle', `Bad title "${params.get('cmtitle')}".`);
  if (category.ns !== CATEGORY)
    throw new ApiError('invalidcategory', 'The category name you entered is not valid.');
  const fields = params.choices('categorymembers', 'cmprop', ['ids', 'title', 'type'], 'ids|title');
  const types = params.choices('categorymembers', 'cmtype', MEMBER_TYPES, MEMBER_TYPES.join('|'));
  const namespaces = params.integers('cmnamespace');
  const from = continuationOf(params, 'cmcontinue', /^(page|subcat|file)\|[0-9a-f]*\|\d+$/) ?? 'page|';
  function* pairs() {
    for (const type of MEMBER_TYPES.slice(MEMBER_TYPES.indexOf(from.split('|')[0]))) {
      if (!types.includes(type)) continue;
      for (const key of store.members.from(category.title, from.startsWith(type) ? from : type)) {
        if (!key.startsWith(type)) break;
        yield [key, store.byId(Number(key.split('|')[2]))];
      }
    }
  }
  const { rows, next } = takeRows(pairs(), params.limit('categorymembers', 'cmlimit'));
  // Wikimedia's wikis filter by namespace after the limit, so a batch can be empty and still continue.
  result.categorymembers = rows
    .filter(({ ns }) => namespaces.length === 0 || namespaces.includes(ns))
    .map((page) => ({
      ...(fields.includes('ids') && { pageid: page.id }),
      ...(fields.includes('title') && { ns: page.ns, title: page.title }),
      ...(fields.includes('type') && { type: memberType(page) }),
    }));
  return next;
}
