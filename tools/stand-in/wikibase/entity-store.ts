import { LONG_AGO, measure, type HostedPage } from '../mediawiki/pages.js';

const PROPERTY_NAMESPACE = 120;
const GENERATED_PAGE_IDS = 100_000_000;

type Term = Record<'language' | 'value', string>;

/** The parts of Wikibase's JSON that the stand-in reads. It passes the others on. */
export interface EntityJson {
  id: string;
  datatype?: string;
  labels?: Record<string, Term>;
  descriptions?: Record<string, Term>;
  aliases?: Record<string, Term[]>;
  claims?: Record<string, object[]>;
  sitelinks?: Record<string, { site: string; title: string; badges?: string[] }>;
}

/** It holds an entity or a redirect. */
export interface EntityPage extends HostedPage {
  entity?: EntityJson;
  redirect?: HostedPage['redirect'] & { id: string };
}

export interface EntityFallbacks {
  entityById?: (id: string) => EntityJson | undefined;
  entityByTitle?: (title: string) => EntityJson | undefined;
}

/** The wiki page that holds an entity. */
export const placeOf = (id: string): Pick<HostedPage, 'ns' | 'title' | 'model'> =>
  id.startsWith('P')
    ? { ns: PROPERTY_NAMESPACE, title: `Property:${id}`, model: 'wikibase-property' }
    : { ns: 0, title: id, model: 'wikibase-item' };

/** The pages of a Wikibase. */
export class EntityStore {
  readonly sites = new Set(['enwiki', 'dewiki', 'frwiki', 'commonswiki']);
  readonly #byId = new Map<string, EntityPage>();
  /** A removed sitelink stays as a key, so that it is not generated again. */
  readonly #bySitelink = new Map<string, EntityPage | undefined>();

  constructor(
    private readonly client: string,
    private readonly fallbacks: EntityFallbacks,
  ) {
    this.sites.add(client);
  }

  byId(id: string): EntityPage | undefined {
    if (this.#byId.has(id)) return this.#byId.get(id);
    const entity = this.fallbacks.entityById?.(id);
    return entity && generatedPage(entity);
  }

  bySitelink(site: string, title: string): EntityPage | undefined {
    const key = `${site}|${title}`;
    if (this.#bySitelink.has(key) || site !== this.client) return this.#bySitelink.get(key);
    const entity = this.fallbacks.entityByTitle?.(title);
    return entity && !this.#byId.has(entity.id) ? generatedPage(entity) : undefined;
  }

  stored(): EntityPage[] {
    return [...this.#byId.values()];
  }

  put(id: string, page: EntityPage): void {
    const earlier = this.#byId.get(id);
    for (const [site, { title }] of Object.entries(earlier?.entity?.sitelinks ?? {}))
      if (this.bySitelink(site, title) === earlier) this.#bySitelink.set(`${site}|${title}`, undefined);
    for (const [site, { title }] of Object.entries(page.entity?.sitelinks ?? {})) {
      this.sites.add(site);
      this.#bySitelink.set(`${site}|${title}`, page);
    }
    this.#byId.set(id, page);
  }
}

const GENERATED_REVISION = { id: 1, parentId: 0, timestamp: LONG_AGO, ...measure('') };

function generatedPage(entity: EntityJson): EntityPage {
  const id = GENERATED_PAGE_IDS + Number(entity.id.slice(1));
  return { id, ...placeOf(entity.id), entity, latest: GENERATED_REVISION };
}
