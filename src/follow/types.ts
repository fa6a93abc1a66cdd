import type { Entity } from '../../schemas/entity.js';
import { typesOf } from '../core/classes.js';
import { descends, loadHierarchy } from '../core/hierarchy.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';

/** Tells whether an item is an instance of some classes, or of their subclasses. */
export class TypeFilter {
  constructor(
    private readonly types: readonly string[],
    private readonly kb: Pick<KnowledgeBase, 'entities'>,
  ) {}

  async admits(item: Entity | undefined): Promise<boolean> {
    for (const type of this.types.length ? typesOf(item) : []) {
      if (descends(await loadHierarchy(this.kb, [type], this.types), [type], this.types)) return true;
    }
    return false;
  }
}
