import { getEntities } from './get-entities.js';
import { continuationOf, query, redirectFilter, takeRows } from './query.js';

const NAMESPACES = new Map([
  [0, ''],
  [120, 'Property'],
]);
const MAX_SEARCH_RESULTS = 50;

/** The actions of Wikidata. */
export function wikibaseActions(wikidata, wiki) {
  const lists = {
    backlinks: { prefix: 'bl', run: (params, result) => backlinks(wikidata.replica, params, result) },
  };
  return {
    query: (params) => query(params, { site: wikidata.site, namespaces: NAMESPACES, lists }),
    wbgetentities: (params) => getEntities(wikidata.replica, wiki.replica, params),
    wbsearchentities: (params) => searchEntities(wikidata.replica, params),
  };
}

function backlinks(store, params, result) {
  const id = params.required('bltitle').replace(/^Property:/, '');
  const namespaces = params.integers('blnamespace');
  const isWanted = redirectFilter(params, 'blfilterredir');
  const from = Number(continuationOf(params, 'blcontinue', /^\d+\|\d+$/)?.split('|')[1] ?? 0);
  function* pairs() {
    for (const pageid of store.backlinks.from(id, from)) {
      const page = store.byPageId(pageid);
      const { ns, title, redirect } = page;
      if (!isWanted(page) || (namespaces.length > 0 && !namespaces.includes(ns))) continue;
      yield [`${ns}|${pageid}`, { pageid, ns, title, redirect: redirect && true }];
    }
  }
  const { rows, next } = takeRows(pairs(), params.limit('backlinks', 'bllimit'));
  result.backlinks = rows;
  return next;
}

/** Whole matches come before prefix matches. Wikidata also ranks by popularity, which is not modelled. */
function searchEntities(store, params) {
  const [search, language] = [params.required('search'), params.required('language')];
  const model = `wikibase-${params.choice('type', ['item', 'property'])}`;
  const limit = params.limit('wbsearchentities', 'limit', { byDefault: 7, max: MAX_SEARCH_RESULTS });
  const [offset = 0] = params.integers('continue');
  const shownIn = params.get('uselang') ?? 'en';
  const languages = params.has('strictlanguage') ? [language] : [...new Set([language, 'mul', 'en'])];
  const wanted = search.trim().toLowerCase();
  const matches = new Map();

  const byId = /^[qp][1-9]\d*$/.test(wanted) ? store.byId(wanted.toUpperCase()) : undefined;
  if (byId?.entity && byId.model === model)
    matches.set(byId.entity.id, { type: 'entityId', text: byId.entity.id });
  for (const prefix of [`${wanted}\0`, wanted]) {
    for (const code of languages) {
      for (const key of store.terms.from(`${model}|${code}`, prefix)) {
        if (!key.startsWith(prefix) || matches.size > offset + limit) break;
        const [, id, type, text] = key.split('\0');
        if (!matches.has(id)) matches.set(id, { type, language: code, text });
      }
    }
  }
  return {
    searchinfo: { search },
    search: [...matches]
      .slice(offset, offset + limit)
      .map(([id, match]) => hit(store.byId(id), match, shownIn)),
    'search-continue': matches.size > offset + limit ? offset + limit : undefined,
    success: 1,
  };
}

function hit({ id: pageid, title, entity }, match, language) {
  const [label, description] = [entity.labels, entity.descriptions].map(
    (terms) => terms?.[language] ?? terms?.mul ?? terms?.en,
  );
  return {
    id: entity.id,
    title,
    pageid,
    concepturi: `http://www.wikidata.org/entity/${entity.id}`,
    url: `//www.wikidata.org/wiki/${title}`,
    datatype: entity.datatype,
    display: { label, description },
    label: label?.value,
    description: description?.value,
    match,
    aliases: match.type === 'label' ? undefined : [match.text],
  };
}
