import type { Entity } from '../../schemas/entity.js';
import type { KnowledgeBase, NameIndex } from '../core/ports/knowledge-base.js';

/** A single word is too easily another thing's nickname; an abbreviation is not. */
function isTelling(name: string): boolean {
  return name.includes(' ') || /\p{Lu}.*\p{Lu}/u.test(name);
}

/** The items that each name may mean: the one with that title, or else those with that label, or else that alias. */
export async function lookUpMeanings(
  kb: KnowledgeBase,
  names: Set<string>,
  index: NameIndex,
  mayBeAlias = isTelling,
): Promise<Map<string, Entity[]>> {
  const titled = await index.itemsByTitle(names);
  const called = await index.itemsByName([...names].filter((name) => !titled.has(name)));
  const items = await kb.entities(
    new Set([...titled.values(), ...called.values()].flatMap((ids) => ids ?? [])),
  );
  const found = new Map<string, Entity[]>();
  for (const name of names) {
    const ids = titled.has(name) ? [titled.get(name) ?? ''] : (called.get(name) ?? []);
    const options = ids.flatMap((id) => items.get(id) ?? []);
    const labelled = options.filter(({ label }) => label === name);
    const meanings = titled.has(name) || (!labelled.length && mayBeAlias(name)) ? options : labelled;
    if (meanings.length) found.set(name, meanings);
  }
  return found;
}

/** The item that each name means beyond doubt: the one with that title, or else the only one called so. */
export async function lookUpNames(
  kb: KnowledgeBase,
  names: Set<string>,
  index: NameIndex = kb,
): Promise<Map<string, Entity>> {
  const meanings = await lookUpMeanings(kb, names, index);
  return new Map([...meanings].flatMap(([name, [item, rival]]) => (item && !rival ? [[name, item]] : [])));
}

/** A dump knows no redirects, but a redirect's title is often an alias. */
export function lookUpLinks(kb: KnowledgeBase, titles: Set<string>): Promise<Map<string, Entity>> {
  return lookUpNames(kb, titles, {
    itemsByTitle: (wanted) => kb.itemsByTitle(wanted),
    itemsByName: (wanted) => kb.offline.itemsByName(wanted),
  });
}
