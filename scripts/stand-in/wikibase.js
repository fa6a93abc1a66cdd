import { entityPage, EntityStore } from './entity-store.js';
import { siteOf } from './events.js';
import { Replicated } from './replicated.js';
import { inSeconds, measure } from './revisions.js';

/** What editors do to Wikidata. Each act gives `{ pageId, revisionId }`. */
export class Wikibase {
  site = siteOf('wikidatawiki');
  #pages;
  #lastPageId = 0;
  #lastRevisionId = 0;
  #client;
  #stream;

  /** `client` is the id of the wiki whose pages the sitelinks name. */
  constructor({ client, stream, faults, fallbacks }) {
    this.#client = client;
    this.#stream = stream;
    this.#pages = new Replicated(
      () => new EntityStore(client, fallbacks),
      () => faults.lagOf('wikidata'),
    );
  }

  get replica() {
    return this.#pages.replica;
  }

  /** A copy of the entity's JSON, to change and give to `edit`. */
  get(id) {
    return structuredClone(this.#pages.primary.byId(id)?.entity);
  }

  itemOf(title) {
    return this.#pages.primary.bySitelink(this.#client, title)?.entity.id;
  }

  /** Creates an entity or replaces it whole. */
  edit(entity, { silent = false } = {}) {
    return this.#save(entity.id, { entity: structuredClone(entity) }, silent);
  }

  /** `to` gains the terms, properties and sitelinks that it lacks. Statements that name `from` stay as they are. */
  merge(from, to) {
    const [source, target] = [from, to].map((id) => this.#existing(id).entity);
    const parts = ['labels', 'descriptions', 'aliases', 'claims', 'sitelinks'];
    const merged = Object.fromEntries(parts.map((part) => [part, { ...source[part], ...target[part] }]));
    this.edit({ ...target, ...merged });
    return this.#save(from, { redirect: { id: to, ...entityPage(to) } });
  }

  delete(id) {
    const page = this.#existing(id);
    this.#pages.write((store) => store.put(id, undefined));
    this.#stream.publishChange(this.site, { kind: 'delete', page });
    return { pageId: page.id, revisionId: page.latest.id };
  }

  moveSitelink(from, to) {
    const entity = this.#pages.primary.bySitelink(this.#client, from)?.entity;
    if (!entity || this.itemOf(to)) return;
    const sitelink = { site: this.#client, title: to, badges: [] };
    this.edit({ ...entity, sitelinks: { ...entity.sitelinks, [this.#client]: sitelink } });
  }

  #save(id, content, silent) {
    const before = this.#pages.primary.byId(id);
    const parentId = before?.latest.id ?? 0;
    this.#lastRevisionId = Math.max(this.#lastRevisionId, parentId) + 1;
    const revision = { id: this.#lastRevisionId, parentId, timestamp: inSeconds(Date.now()) };
    const latest = { ...revision, ...measure(JSON.stringify(content)) };
    const page = { id: before?.id ?? ++this.#lastPageId, ...entityPage(id), ...content, latest };
    this.#pages.write((store) => store.put(id, page));
    if (!silent) this.#stream.publishChange(this.site, { kind: before ? 'edit' : 'create', page, before });
    return { pageId: page.id, revisionId: latest.id };
  }

  #existing(id) {
    const page = this.#pages.primary.byId(id);
    if (!page) throw new Error(`There is no entity ${id}`);
    return page;
  }
}
