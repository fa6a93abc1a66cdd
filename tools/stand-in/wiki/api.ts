import { sortBy } from 'es-toolkit';
import { ApiRefusal, type Actions, type Params } from '../mediawiki/action-api.js';
import { namespaceFilter, query, redirectFilter, type Result } from '../mediawiki/query.js';
import { CATEGORY, FILE, underscored, validTitle, type HostedSite } from '../mediawiki/titles.js';
import type { StandInWikibase } from '../wikibase/wikibase.js';
import { resolvePages, type PageSet } from './page-set.js';
import type { Page, PageStore } from './page-store.js';
import { revisions } from './revisions.js';
import type { StandInWiki } from './wiki.js';

const MEMBER_TYPES = ['page', 'subcat', 'file'];
const memberType = ({ ns }: Page): string => (ns === CATEGORY ? 'subcat' : ns === FILE ? 'file' : 'page');
const memberKey = (page: Page): string =>
  `${memberType(page)}|${Buffer.from(page.name.toUpperCase()).toString('hex')}|${page.id}`;

/** The actions of a Wikipedia. */
export function wikiActions({ site, pages }: StandInWiki, wikidata: StandInWikibase): Actions {
  const store = pages.replica();
  return {
    query: (params) =>
      query(params, site, {
        list: {
          allpages: ['ap', (result) => allPages(store, params, result)],
          categorymembers: ['cm', (result) => categoryMembers(store, params, result)],
        },
        prop(result) {
          const named = resolvePages(store, params, result);
          return {
            info: ['in', () => info(site, named)],
            revisions: ['rv', () => revisions(params, named)],
            pageprops: ['pp', () => pageProps(wikidata, params, named)],
            categories: ['cl', () => categories(params, named)],
          };
        },
      }),
  };
}

function info({ lang }: HostedSite, { found, missing }: PageSet): void {
  const kind = {
    contentmodel: 'wikitext',
    pagelanguage: lang,
    pagelanguagehtmlcode: lang,
    pagelanguagedir: 'ltr',
  };
  for (const entry of missing) Object.assign(entry, kind);
  for (const { page, entry } of found) {
    const { id, parentId, timestamp, size } = page.latest;
    Object.assign(entry, kind, { touched: timestamp, lastrevid: id, length: size });
    if (page.redirect) entry.redirect = true;
    if (!parentId) entry.new = true;
  }
}

function pageProps(wikidata: StandInWikibase, params: Params, { found }: PageSet): void {
  if (!params.list('ppprop', 'wikibase_item').includes('wikibase_item')) return;
  for (const { page, entry } of found) {
    const item = wikidata.itemOf(page.title);
    if (item) entry.pageprops = { wikibase_item: item };
  }
}

/** `cllimit` counts over all the pages, not for each. */
function categories(params: Params, { found }: PageSet): string | undefined {
  const [fromId = '0', fromName = ''] = params.continuation('clcontinue', /^\d+\|/)?.split('|') ?? [];
  const links = found
    .flatMap(({ page: { id, categories }, entry }) =>
      categories.map((title) => ({ id, entry, title, name: underscored(title.replace('Category:', '')) })),
    )
    .filter(({ id, name }) => id > Number(fromId) || (id === Number(fromId) && name >= fromName))
    .sort((a, b) => a.id - b.id || (a.name < b.name ? -1 : 1));
  const [next] = links.splice(params.limit('categories', 'cllimit'));
  for (const { entry, title } of links) (entry.categories ??= []).push({ ns: CATEGORY, title });
  return next && `${next.id}|${next.name}`;
}

function allPages(store: PageStore, params: Params, result: Result): string | undefined {
  const [ns = 0] = params.integers('apnamespace');
  const name = (parameter: string): string => underscored(params.get(parameter) ?? '');
  const [prefix, from, resumed] = [name('apprefix'), name('apfrom'), name('apcontinue')];
  const isListed = (name: string): boolean => name >= from && name >= resumed && name.startsWith(prefix);
  const pages = sortBy(store.stored(), [({ name }) => underscored(name)])
    .filter((page) => page.ns === ns && isListed(underscored(page.name)))
    .filter(redirectFilter(params, 'apfilterredir'));
  const [next] = pages.splice(params.limit('allpages', 'aplimit'));
  result.allpages = pages.map(({ id, title }) => ({ pageid: id, ns, title }));
  return next && underscored(next.name);
}

function categoryMembers(store: PageStore, params: Params, result: Result): string | undefined {
  const category = validTitle(params.required('cmtitle'));
  if (!category) throw new ApiRefusal('invalidtitle', `Bad title "${params.get('cmtitle')}".`);
  if (category.ns !== CATEGORY)
    throw new ApiRefusal('invalidcategory', 'The category name you entered is not valid.');
  const fields = params.choices('categorymembers', 'cmprop', ['ids', 'title', 'type'], 'ids|title');
  const types = params.choices('categorymembers', 'cmtype', MEMBER_TYPES, MEMBER_TYPES.join('|'));
  const from = params.continuation('cmcontinue', /^(page|subcat|file)\|[0-9a-f]*\|\d+$/) ?? 'page';
  const rank = (key: string): string => `${MEMBER_TYPES.findIndex((type) => key.startsWith(type))}${key}`;
  const pages = sortBy(store.stored(), [(page) => rank(memberKey(page))])
    .filter((page) => page.categories.includes(category.title) && types.includes(memberType(page)))
    .filter((page) => rank(memberKey(page)) >= rank(from));
  const [next] = pages.splice(params.limit('categorymembers', 'cmlimit'));
  // Wikimedia's wikis filter by namespace after the limit, so a batch can be empty and still continue.
  result.categorymembers = pages.filter(namespaceFilter(params, 'cmnamespace')).map((page) => ({
    ...(fields.includes('ids') && { pageid: page.id }),
    ...(fields.includes('title') && { ns: page.ns, title: page.title }),
    ...(fields.includes('type') && { type: memberType(page) }),
  }));
  return next && memberKey(next);
}
