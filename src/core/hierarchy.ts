import { LRUCache } from 'lru-cache';
import type { KnowledgeBase } from './ports/knowledge-base.js';
import { superclassesOf } from './classes.js';

/** As far as Wikidata's own constraint checks climb. */
const MAX_ANCESTORS = 1000;
const REMEMBERED = { max: 50_000, ttl: 24 * 60 * 60 * 1000 };

/** The superclasses of each class that the knowledge base has. */
export type Hierarchy = ReadonlyMap<string, readonly string[]>;

type Classes = Pick<KnowledgeBase, 'entities'>;
const remembered = new WeakMap<Classes, LRUCache<string, { parents?: string[] }>>();

/** Looks up all that lies above some classes, a level at a time. It climbs no further from one of the `summits`. */
export async function loadHierarchy(
  kb: Classes,
  classes: readonly string[],
  summits: readonly string[] = [],
): Promise<Hierarchy> {
  const cache = remembered.get(kb) ?? new LRUCache(REMEMBERED);
  remembered.set(kb, cache);
  const hierarchy = new Map<string, string[]>();
  const reached = new Set(summits);
  const isNew = (id: string): boolean => !reached.has(id) && Boolean(reached.add(id));
  for (let level = classes.filter(isNew); level.length && hierarchy.size <= MAX_ANCESTORS * classes.length;) {
    const held = new Map(level.map((id) => [id, cache.get(id)]));
    const wanted = level.filter((id) => !held.get(id));
    const found = wanted.length ? await kb.entities(wanted) : undefined;
    for (const id of level) {
      const entry = held.get(id) ?? { parents: found?.has(id) ? superclassesOf(found.get(id)) : undefined };
      cache.set(id, entry, { noUpdateTTL: true });
      if (entry.parents) hierarchy.set(id, entry.parents);
    }
    level = level.flatMap((id) => hierarchy.get(id) ?? []).filter(isNew);
  }
  return hierarchy;
}

/** Whether one of `classes` is, or descends from, one of `ancestors`. Undefined where a class on the way is unknown. */
export function descends(
  hierarchy: Hierarchy,
  classes: readonly string[],
  ancestors: readonly string[],
): boolean | undefined {
  const reached = new Set(classes);
  let isKnown = reached.size > 0;
  for (const id of reached) {
    if (ancestors.includes(id)) return true;
    isKnown &&= hierarchy.has(id);
    for (const parent of hierarchy.get(id) ?? []) reached.add(parent);
  }
  return isKnown ? false : undefined;
}
