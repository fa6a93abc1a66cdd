import type { VerdictMessage } from '../../../schemas/verdict.js';
import type { Document, Thing } from '../../core/document.js';
import { isLocal } from '../../core/identity.js';
import type { KnowledgeBase } from '../../core/ports/knowledge-base.js';
import { fullestName } from '../../link/clusters.js';
import { itemValue, localValue } from '../../link/values.js';
import { entityKey } from '../joins/records.js';
import { pageNodeId } from '../page-nodes.js';
import type { Joins } from './joins.js';
import { rehashed, type Verdicts } from './verdicts.js';

function replacing(document: Document, replace: (thing: Thing, id: string) => Thing | undefined): Document {
  const distinct = [...new Set(document.things.values())];
  const others = new Map(
    distinct.map((one) => [one, one.value.type === 'entity' && replace(one, one.value.id)]),
  );
  return {
    ...document,
    things: new Map([...document.things].map(([at, one]) => [at, others.get(one) || one])),
  };
}

/** Gives each thing that a reviewer has kept apart on this page an id of the page's own, and no item. */
export function withApart(document: Document, joins: Joins): Document {
  const apart = joins.apartOn(pageNodeId(document.page));
  if (!apart.size) return document;
  return replacing(document, ({ mentions }, id) =>
    apart.has(entityKey(id))
      ? { mentions, value: localValue(document.page, fullestName(mentions)) }
      : undefined,
  );
}

/**
 * For labelling: a name that a reviewer has merged with an item stands for that item, whose statements then label the
 * page. `about` gives the verdicts on the name as the item's.
 */
export async function withMergedItems(
  document: Document,
  verdicts: Pick<Verdicts, 'about'> & Partial<Pick<Verdicts, 'joins'>>,
  kb: KnowledgeBase,
): Promise<{ document: Document; about: Verdicts['about'] }> {
  const merged = new Map<string, string>();
  for (const { value } of new Set(document.things.values())) {
    if (value.type !== 'entity' || !isLocal(value.id)) continue;
    const item = verdicts.joins?.itemOf(entityKey(value.id));
    if (item !== undefined) merged.set(value.id, item);
  }
  if (!merged.size) return { document, about: (id) => verdicts.about(id) };
  const items = await kb.entities(new Set(merged.values()));
  const known = [...merged].filter(([, item]) => items.has(item));
  const hashes = new Map(known.map(([name, item]) => [entityKey(name), entityKey(item)]));
  const about = (id: string): VerdictMessage[] =>
    [id, ...known.flatMap(([name, item]) => (item === id ? [name] : []))]
      .flatMap((one) => verdicts.about(one))
      .map((given) => ({ ...given, ...rehashed(given, hashes) }));
  const linked = replacing(document, ({ mentions }, id) => {
    const item = items.get(merged.get(id) ?? '');
    return item && { mentions, item, value: itemValue(item) };
  });
  return { document: linked, about };
}
