import type { Thing } from '../core/document.js';
import { groupBy } from '../core/lists.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';

/** For an item's id, the page's things that bear its name, by their places. */
export type Namesakes = ReadonlyMap<string, readonly number[]>;

/** A link to a redirect that the knowledge base does not know would otherwise be taught as a wrong value. */
export async function namesakesOf(things: readonly Thing[], kb: KnowledgeBase): Promise<Namesakes> {
  const names = things.map(({ value }) => (value.type === 'entity' && value.label) || '');
  const items = await kb.offline.itemsByName(new Set(names.filter(Boolean)));
  const bearers = names.flatMap((name, thing) => (items.get(name) ?? []).map((id) => ({ id, thing })));
  return new Map(
    [...groupBy(bearers, ({ id }) => id)].map(([id, same]) => [id, same.map(({ thing }) => thing)]),
  );
}
