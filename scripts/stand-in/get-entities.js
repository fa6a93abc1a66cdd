import { ApiError } from './action-api.js';
import { parseTitle, underscored } from './titles.js';
import { siteOf } from './events.js';

const DEFAULT_PROPS = 'info|sitelinks|aliases|labels|descriptions|claims|datatype';
const PROPS = [...DEFAULT_PROPS.split('|'), 'sitelinks/urls'];
const OTHER_SITES = ['enwiki', 'dewiki', 'frwiki', 'commonswiki'];

/** `wbgetentities`. `pages` are the client wiki's, which `normalize` consults. */
export function getEntities(store, pages, params) {
  const knownSites = [...store.sites, ...OTHER_SITES];
  const [ids, titles] = [params.list('ids'), params.list('titles')];
  const sites = params.choices('wbgetentities', 'sites', knownSites);
  const followsRedirects = params.choice('redirects', ['yes', 'no']) === 'yes';
  const normalizes = params.has('normalize');
  const view = {
    props: params.choices('wbgetentities', 'props', PROPS, DEFAULT_PROPS),
    sites: params.choices('wbgetentities', 'sitefilter', knownSites),
    languages: params.list('languages'),
    fallsBack: params.has('languagefallback'),
  };
  if (ids.length === 0 && (sites.length === 0 || titles.length === 0)) {
    const info = 'Either provide the Item "ids" or pairs of "sites" and "titles" for corresponding pages';
    throw new ApiError('param-missing', info);
  }
  if (normalizes && (sites.length > 1 || titles.length > 1)) {
    const info = 'Normalize is only allowed if exactly one site and one page have been given';
    throw new ApiError('params-illegal', info);
  }
  if (sites.length > 1 && titles.length > 1 && sites.length !== titles.length) {
    throw new ApiError('params-illegal', 'Must request one site, one title, or an equal number of each');
  }

  const result = { entities: {}, success: 1 };
  const add = (key, value) => params.fits(value) && (result.entities[key] = value);
  for (const id of ids.map((text) => entityId(text, params.limits))) {
    const page = store.byId(id);
    const target = page?.redirect && followsRedirects ? store.byId(page.redirect.id) : page;
    const redirects = page?.redirect && { from: id, to: page.redirect.id };
    add(id, target?.entity ? { redirects, ...describe(target, view) } : { id, missing: '' });
  }

  let missing = 0;
  const pairs = sites.length > 0 && titles.length > 0 ? Math.max(sites.length, titles.length) : 0;
  for (let i = 0; i < pairs; i++) {
    const [site, text] = [sites[i % sites.length], titles[i % titles.length].normalize('NFC')];
    let title = text.replaceAll('_', ' ').trim();
    if (normalizes && !store.bySitelink(site, title)) {
      title = normalized(pages, title) ?? title;
      if (title !== text) result.normalized = { n: { from: text, to: title } };
    }
    const page = store.bySitelink(site, title);
    if (page) add(page.entity.id, describe(page, view));
    else add(--missing, { site, title, missing: '' });
  }
  return result;
}

function entityId(text, { maxEntityNumber }) {
  if (/^[QP][1-9]\d*$/i.test(text) && Number(text.slice(1)) <= maxEntityNumber) return text.toUpperCase();
  const info = `Could not find an entity with the ID "${text}".`;
  const messages = [{ name: 'wikibase-api-no-such-entity', parameters: [text], html: info }];
  throw new ApiError('no-such-entity', info, { id: text, messages });
}

function normalized(pages, text) {
  const { title } = parseTitle(text);
  const page = title && pages.byTitle(title);
  return page?.redirect?.title ?? page?.title;
}

function describe({ id, ns, title, latest, entity }, view) {
  const wants = (prop) => view.props.includes(prop);
  const type = ns === 0 ? 'item' : 'property';
  return {
    ...(wants('info') && { pageid: id, ns, title, lastrevid: latest.id, modified: latest.timestamp }),
    type,
    datatype: entity.datatype,
    id: entity.id,
    ...(wants('labels') && { labels: terms(entity.labels, view) }),
    ...(wants('descriptions') && { descriptions: terms(entity.descriptions, view) }),
    ...(wants('aliases') && { aliases: only(entity.aliases, view.languages) }),
    ...(wants('claims') && { claims: entity.claims ?? {} }),
    ...(type === 'item' &&
      (wants('sitelinks') || wants('sitelinks/urls')) && { sitelinks: sitelinks(entity, view) }),
  };
}

const only = (byKey = {}, keys) =>
  Object.fromEntries(Object.entries(byKey).filter(([key]) => keys.length === 0 || keys.includes(key)));

function terms(byLanguage = {}, { languages, fallsBack }) {
  const found = only(byLanguage, languages);
  const fallback = fallsBack && (byLanguage.mul ?? byLanguage.en);
  for (const language of fallback ? languages : [])
    found[language] ??= { ...fallback, 'for-language': language };
  return found;
}

function sitelinks(entity, { sites, props }) {
  const urlOf = (site, title) => `https://${siteOf(site).domain}/wiki/${encodeURI(underscored(title))}`;
  const links = Object.entries(only(entity.sitelinks, sites)).map(([site, { title, badges = [] }]) => [
    site,
    { site, title, badges, url: props.includes('sitelinks/urls') ? urlOf(site, title) : undefined },
  ]);
  return Object.fromEntries(links);
}
