import type { Entity } from '../../schemas/entity.js';
import type { KnowledgeBase, Relation } from './ports/knowledge-base.js';

/**
 * A relation that equals a Wikidata property is that property to the model, which then reads it with no example. The
 * graph, verdicts and reports have the user's id. These two cross that border.
 */
type Own = Pick<KnowledgeBase, 'own'>;

export const relationIdOf = ({ own }: Own, property: string): string =>
  own?.byProperty.get(property)?.id ?? property;

export const propertyOf = ({ own }: Own, id: string): string =>
  [...(own?.byProperty.values() ?? [])].find((relation) => relation.id === id)?.property ?? id;

export const isWikidataProperty = (id: string): boolean => /^P[1-9]\d*$/.test(id);

export async function lookUpProperties(kb: KnowledgeBase, ids: string[]): Promise<Map<string, Entity>> {
  if (!kb.own) return kb.entities(ids);
  return kb.own.wikidata?.entities(ids.filter(isWikidataProperty)) ?? new Map();
}

/** The user's tables alone admit only their relations. Nothing admits one that the model learned and they have lost. */
export function isWritten({ own }: Own, property: string): boolean {
  return !own || own.byProperty.has(property) || (own.wikidata !== undefined && isWikidataProperty(property));
}

/** The same for both sides of a symmetric relation. */
export function tripleOf({ id, symmetric }: Relation, subject: string, value: string): string {
  return JSON.stringify([id, ...(symmetric ? [subject, value].sort() : [subject, value])]);
}
