import { sortBy, uniqBy } from 'es-toolkit';
import type { Actions, Params } from '../mediawiki/action-api.js';
import { namespaceFilter, query, redirectFilter, type Result } from '../mediawiki/query.js';
import type { StandInWiki } from '../wiki/wiki.js';
import type { EntityStore } from './entity-store.js';
import { getEntities } from './get-entities.js';
import type { StandInWikibase } from './wikibase.js';

/** The actions of Wikidata. */
export function wikibaseActions(wiki: StandInWiki, { site, pages }: StandInWikibase): Actions {
  const store = pages.replica();
  return {
    query: (params) =>
      query(params, site, { list: { backlinks: ['bl', (result) => backlinks(store, params, result)] } }),
    wbgetentities: (params) => getEntities(store, wiki.pages.replica(), params),
    wbsearchentities: (params) => searchEntities(store, params),
  };
}

function backlinks(store: EntityStore, params: Params, result: Result): string | undefined {
  const from = Number(params.continuation('blcontinue', /^\d+\|\d+$/)?.split('|')[1] ?? 0);
  const id = params.required('bltitle').replace(/^Property:/, '');
  const pages = sortBy(store.stored(), ['id'])
    .filter(
      (page) => page.id >= from && JSON.stringify([page.redirect, page.entity?.claims]).includes(`"${id}"`),
    )
    .filter(redirectFilter(params, 'blfilterredir'))
    .filter(namespaceFilter(params, 'blnamespace'));
  const [next] = pages.splice(params.limit('backlinks', 'bllimit'));
  result.backlinks = pages.map(({ id, ns, title }) => ({ pageid: id, ns, title }));
  return next && `${next.ns}|${next.id}`;
}

/** Whole matches come before beginnings. Wikidata also ranks by popularity, which is not modelled. */
function searchEntities(store: EntityStore, params: Params): object {
  const [search, languages] = [params.required('search'), [params.required('language'), 'mul', 'en']];
  const model = `wikibase-${params.choice('type', ['item', 'property'])}`;
  const [offset = 0] = params.integers('continue');
  const end = offset + params.limit('wbsearchentities', 'limit', { byDefault: 7, max: 50 });
  params.ignore('uselang');
  const term = search.trim().toLowerCase();
  const matches = store.stored().flatMap(({ entity, model: own }) => {
    if (!entity || own !== model) return [];
    const { id, labels, aliases } = entity;
    const names = languages.flatMap((language) => [
      { type: 'label', language, text: labels?.[language]?.value },
      ...(aliases?.[language] ?? []).map(({ value }) => ({ type: 'alias', language, text: value })),
    ]);
    const found = names.filter(({ text }) => text?.toLowerCase().startsWith(term));
    if (id.toLowerCase() === term) found.unshift({ type: 'entityId', language: 'en', text: id });
    return found.map((match) => ({ id, match }));
  });
  const hits = uniqBy(sortBy(matches, [({ match }) => match.text?.length]), ({ id }) => id);
  const more = hits.length > end && { 'search-continue': end };
  return { searchinfo: { search }, search: hits.slice(offset, end), ...more, success: 1 };
}
