import { ok } from 'node:assert/strict';
import type { Faults } from '../gateway/faults.js';
import { inSeconds, measure } from '../mediawiki/pages.js';
import { Replicated } from '../mediawiki/replicated.js';
import { siteOf } from '../mediawiki/titles.js';
import type { StandInStream } from '../stream/stream.js';
import {
  EntityStore,
  placeOf,
  type EntityJson,
  type EntityFallbacks,
  type EntityPage,
} from './entity-store.js';

/** What editors do to Wikidata. */
export class StandInWikibase {
  readonly site = siteOf('wikidatawiki');
  readonly pages: Replicated<EntityStore>;
  #lastPageId = 0;
  #lastRevisionId = 0;

  constructor(
    /** The id of the wiki whose pages the sitelinks name. */
    private readonly client: string,
    private readonly stream: StandInStream,
    faults: Faults,
    fallbacks: EntityFallbacks,
  ) {
    this.pages = new Replicated(
      () => new EntityStore(client, fallbacks),
      () => faults.lagOf('wikidata'),
    );
  }

  /** A copy of the entity's JSON, to change and give to `edit`. */
  get(id: string): EntityJson {
    const entity = this.pages.primary.byId(id)?.entity;
    ok(entity, `There is no entity ${id}`);
    return structuredClone(entity);
  }

  itemOf(title: string): string | undefined {
    return this.pages.primary.bySitelink(this.client, title)?.entity?.id;
  }

  /** Creates an entity or replaces it whole. */
  edit(entity: EntityJson, { silent = false } = {}): void {
    this.#save(entity.id, { entity: structuredClone(entity) }, silent);
  }

  /** `to` gains the terms, properties and sitelinks that it lacks. Statements that name `from` stay as they are. */
  merge(from: string, to: string): void {
    const [source, target] = [this.get(from), this.get(to)];
    const parts = ['labels', 'descriptions', 'aliases', 'claims', 'sitelinks'] as const;
    this.edit({
      ...target,
      ...Object.fromEntries(parts.map((part) => [part, { ...source[part], ...target[part] }])),
    });
    this.#save(from, { redirect: { id: to, ...placeOf(to) } });
  }

  moveSitelink(from: string, to: string): void {
    const id = this.itemOf(from);
    if (!id || this.itemOf(to)) return;
    const entity = this.get(id);
    this.edit({
      ...entity,
      sitelinks: { ...entity.sitelinks, [this.client]: { site: this.client, title: to } },
    });
  }

  #save(id: string, content: Pick<EntityPage, 'entity' | 'redirect'>, silent = false): void {
    const before = this.pages.primary.byId(id);
    const parentId = before?.latest.id ?? 0;
    this.#lastRevisionId = Math.max(this.#lastRevisionId, parentId) + 1;
    const timestamp = inSeconds(Date.now());
    const latest = { id: this.#lastRevisionId, parentId, timestamp, ...measure(JSON.stringify(content)) };
    const page = { id: before?.id ?? ++this.#lastPageId, ...placeOf(id), ...content, latest };
    this.pages.write((store) => store.put(id, page));
    if (!silent) this.stream.publishChange(this.site, { kind: before ? 'edit' : 'create', page, before });
  }
}
