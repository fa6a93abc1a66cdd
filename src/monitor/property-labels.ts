import type { ModelSpec } from '../../schemas/model.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';
import { lookUpProperties } from '../core/relations.js';

/** By id. The graph can't name them, since a round may train on a property of which it has no fact. */
export async function propertyLabels(
  ids: string[],
  kb: KnowledgeBase,
  spec?: ModelSpec,
): Promise<Record<string, string>> {
  const known = (id: string): string | undefined => {
    const own = kb.own?.byProperty.get(id);
    const label = own ? (own.label ?? own.id) : spec?.properties.find((one) => one.id === id)?.label;
    return label === id ? undefined : label;
  };
  const found = await lookUpProperties(
    kb,
    ids.filter((id) => !known(id)),
  );
  return Object.fromEntries(ids.map((id) => [id, known(id) ?? found.get(id)?.label ?? id]));
}
