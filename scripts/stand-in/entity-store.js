import { Index } from './sorted-set.js';

const PROPERTY_NAMESPACE = 120;
const GENERATED_PAGE_IDS = 100_000_000;

/** The wiki page that holds an entity. */
export const entityPage = (id) =>
  id.startsWith('P')
    ? { ns: PROPERTY_NAMESPACE, title: `Property:${id}`, model: 'wikibase-property' }
    : { ns: 0, title: id, model: 'wikibase-item' };

/** The pages of a Wikibase. Each holds an `entity` or a `redirect`, and is never changed, only replaced. */
export class EntityStore {
  /** By entity id, the ids of the pages that name it. */
  backlinks = new Index();
  /** By type and language, `term \0 id \0 kind \0 text` with the term in lower case. */
  terms = new Index();
  sites = new Set();
  /** A deleted id or a removed sitelink stays as a key, so that it is not generated again. */
  #byId = new Map();
  #bySitelink = new Map();
  #byPageId = new Map();
  #site;
  #fallbacks;

  constructor(site, fallbacks) {
    this.#site = site;
    this.#fallbacks = fallbacks;
    this.sites.add(site);
  }

  byId(id) {
    return this.#byId.has(id) ? this.#byId.get(id) : generatedPage(this.#fallbacks.entityById?.(id));
  }

  byPageId(pageId) {
    return this.#byPageId.get(pageId);
  }

  bySitelink(site, title) {
    const key = `${site}|${title}`;
    if (this.#bySitelink.has(key) || site !== this.#site) return this.#bySitelink.get(key);
    const entity = this.#fallbacks.entityByTitle?.(title);
    return entity && !this.#byId.has(entity.id) ? generatedPage(entity) : undefined;
  }

  /** Without a `page`, deletes the entity. */
  put(id, page) {
    const earlier = this.#byId.get(id);
    if (earlier) this.#index(earlier, 'delete');
    this.#byId.set(id, page);
    if (page) this.#index(page, 'add');
  }

  #index(page, act) {
    const { entity, redirect } = page;
    const value = act === 'add' ? page : undefined;
    this.#byPageId.set(page.id, value);
    if (redirect) return this.backlinks[act](redirect.id, page.id);
    for (const [site, { title }] of Object.entries(entity.sitelinks ?? {})) {
      const key = `${site}|${title}`;
      this.sites.add(site);
      if (value || this.#bySitelink.get(key) === page) this.#bySitelink.set(key, value);
    }
    for (const id of namedEntities(entity)) this.backlinks[act](id, page.id);
    for (const [kind, terms] of Object.entries({ label: entity.labels, alias: entity.aliases })) {
      for (const { language, value: text } of Object.values(terms ?? {}).flat()) {
        this.terms[act](`${page.model}|${language}`, [text.toLowerCase(), entity.id, kind, text].join('\0'));
      }
    }
  }
}

function generatedPage(entity) {
  if (!entity) return undefined;
  const id = GENERATED_PAGE_IDS + Number(entity.id.slice(1));
  const latest = { id: entity.lastrevid ?? 1, timestamp: '2020-01-01T00:00:00Z', size: 0, sha1: '0' };
  return { id, ...entityPage(entity.id), entity, latest };
}

function namedEntities({ claims = {} }) {
  const snaks = Object.values(claims)
    .flat()
    .flatMap(({ mainsnak, qualifiers = {}, references = [] }) => [
      mainsnak,
      ...[qualifiers, ...references.map(({ snaks }) => snaks)].flatMap((group) =>
        Object.values(group).flat(),
      ),
    ]);
  return snaks.flatMap(({ property, datavalue }) => [property, idOf(datavalue?.value)]).filter(Boolean);
}

/** Older JSON has only the number. */
const idOf = ({ id, 'entity-type': type, 'numeric-id': number } = {}) =>
  id ?? (number && `${type === 'property' ? 'P' : 'Q'}${number}`);
