import { mapValues, pick } from 'es-toolkit';
import { ApiRefusal, type Params } from '../mediawiki/action-api.js';
import { validTitle } from '../mediawiki/titles.js';
import type { PageStore } from '../wiki/page-store.js';
import type { EntityJson, EntityPage, EntityStore } from './entity-store.js';

const PROPS = 'info|sitelinks|aliases|labels|descriptions|claims|datatype';

type Wanted = Record<'props' | 'sites' | 'languages', string[]>;

/** `wbgetentities`, for the titles of one site. `normalize` consults that wiki's `pages`. */
export function getEntities(store: EntityStore, pages: PageStore, params: Params): object {
  const [ids, titles, normalizes] = [params.list('ids'), params.list('titles'), params.has('normalize')];
  const [site] = params.choices('wbgetentities', 'sites', [...store.sites]);
  const wanted = {
    props: params.choices('wbgetentities', 'props', PROPS.split('|'), PROPS),
    sites: params.choices('wbgetentities', 'sitefilter', [...store.sites]),
    languages: params.list('languages'),
  };
  if (ids.length === 0 && (!site || titles.length === 0))
    throw new ApiRefusal('param-missing', 'Either provide the Item "ids" or pairs of "sites" and "titles"');
  if (normalizes && titles.length > 1)
    throw new ApiRefusal('params-illegal', 'Normalize is only allowed if exactly one page has been given');

  const entities: Record<string, object> = {};
  const add = (key: string | number, value: object): unknown => params.fits(value) && (entities[key] = value);
  for (const id of ids.map((text) => entityId(text, params.limits.maxEntityNumber))) {
    const page = store.byId(id);
    const target = page?.redirect ? store.byId(page.redirect.id) : page;
    const redirects = page?.redirect && { from: id, to: page.redirect.id };
    add(id, target?.entity ? { redirects, ...describe(target, target.entity, wanted) } : { id, missing: '' });
  }
  let missing = 0;
  if (site) {
    for (const title of titles.map((text) => text.normalize('NFC').replaceAll('_', ' ').trim())) {
      const article = normalizes ? pages.byTitle(validTitle(title)?.title ?? '') : undefined;
      const page =
        store.bySitelink(site, title) ??
        (article && store.bySitelink(site, (article.redirect ?? article).title));
      if (page?.entity) add(page.entity.id, describe(page, page.entity, wanted));
      else add(--missing, { site, title, missing: '' });
    }
  }
  return { entities, success: 1 };
}

function entityId(text: string, largest: number): string {
  if (/^[QP][1-9]\d*$/i.test(text) && Number(text.slice(1)) <= largest) return text.toUpperCase();
  throw new ApiRefusal('no-such-entity', `Could not find an entity with the ID "${text}".`, { id: text });
}

function describe(
  { id, ns, title, latest }: EntityPage,
  entity: EntityJson,
  { props, sites, languages }: Wanted,
): object {
  const only = <T>(keys: string[], all: Record<string, T> = {}): Record<string, T> =>
    keys.length ? pick(all, keys) : all;
  const parts: Record<string, object> = {
    labels: only(languages, entity.labels),
    descriptions: only(languages, entity.descriptions),
    aliases: only(languages, entity.aliases),
    claims: entity.claims ?? {},
    ...(ns === 0 && {
      sitelinks: mapValues(only(sites, entity.sitelinks), (link) => ({ badges: [], ...link })),
    }),
  };
  return {
    ...(props.includes('info') && {
      pageid: id,
      ns,
      title,
      lastrevid: latest.id,
      modified: latest.timestamp,
    }),
    type: ns === 0 ? 'item' : 'property',
    datatype: entity.datatype,
    id: entity.id,
    ...pick(parts, props),
  };
}
