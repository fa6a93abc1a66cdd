import type { Entity } from '../../schemas/entity.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';

/** A single word is too easily another thing's nickname; an abbreviation is not. */
function isTelling(name: string): boolean {
  return name.includes(' ') || /\p{Lu}.*\p{Lu}/u.test(name);
}

/** The item that each name means beyond doubt: the one with that title, or else the only one called so. */
export async function lookUpNames(kb: KnowledgeBase, names: Set<string>): Promise<Map<string, Entity>> {
  const titled = await kb.itemsByTitle(names);
  const called = await kb.itemsByName([...names].filter((name) => !titled.has(name)));
  const items = await kb.entities(new Set([...titled.values(), ...[...called.values()].flat()]));
  const found = new Map<string, Entity>();
  for (const name of names) {
    const ids = titled.has(name) ? [titled.get(name) ?? ''] : (called.get(name) ?? []);
    const options = ids.flatMap((id) => items.get(id) ?? []);
    const labelled = options.filter(({ label }) => label === name);
    const [item, rival] = titled.has(name) || (!labelled.length && isTelling(name)) ? options : labelled;
    if (item && !rival) found.set(name, item);
  }
  return found;
}
