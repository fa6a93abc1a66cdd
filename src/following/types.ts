import { LRUCache } from 'lru-cache';
import type { Entity } from '../../schemas/entity.js';
import { superclassesOf, typesOf } from '../facts/classes.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';

/** As far as Wikidata's own constraint checks climb. */
const MAX_ANCESTORS = 1000;
const REMEMBERED = { max: 50_000, ttl: 24 * 60 * 60 * 1000 };

/** Tells whether an item is an instance of some classes, or of their subclasses. */
export class TypeFilter {
  readonly #verdicts = new LRUCache<string, boolean>(REMEMBERED);

  constructor(
    private readonly types: readonly string[],
    private readonly kb: Pick<KnowledgeBase, 'entities'>,
  ) {}

  async admits(item: Entity | undefined): Promise<boolean> {
    for (const type of this.types.length ? typesOf(item) : []) {
      const verdict = this.#verdicts.get(type) ?? (await this.#descends(type));
      this.#verdicts.set(type, verdict, { noUpdateTTL: true });
      if (verdict) return true;
    }
    return false;
  }

  async #descends(type: string): Promise<boolean> {
    const ancestors = new Set([type]);
    for (let level = [type]; level.length && ancestors.size <= MAX_ANCESTORS;) {
      if (level.some((id) => this.types.includes(id))) return true;
      const parents = [...(await this.kb.entities(level)).values()].flatMap(superclassesOf);
      level = parents.filter((id) => !ancestors.has(id) && ancestors.add(id));
    }
    return false;
  }
}
