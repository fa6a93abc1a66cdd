import type { Entity } from '../../schemas/entity.js';
import type { PageRef } from '../../schemas/version.js';
import type { Link } from '../core/document.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';
import { lookUpLinks } from './lookup.js';
import { bareTitle, itemValue, localValue, titledValue, type NamedEntity } from './values.js';

type Resolve = (target: Link, text: string) => { value: NamedEntity; item?: Entity };

/** Looks up where links lead. The first target is the page's own. */
export async function resolveTargets(
  page: PageRef,
  targets: Link[],
  kb: KnowledgeBase,
  subjectAsOf: string | undefined,
): Promise<Resolve> {
  const [own, ...linked] = targets;
  const byTitle = await lookUpLinks(kb, new Set(linked.flatMap(({ title }) => title ?? [])));
  const ownId = own?.id ?? (await kb.itemsByTitle(own?.title ? [own.title] : [])).get(own?.title ?? '');
  const byId = new Map([
    ...(await kb.entities(new Set(linked.flatMap(({ id }) => id ?? [])))),
    ...(await kb.subjects(ownId ? [ownId] : [], subjectAsOf)),
  ]);
  return ({ id, title }, text) => {
    const isOwn = title !== undefined && title === own?.title;
    const itemId = isOwn ? ownId : id;
    const item = itemId ? byId.get(itemId) : isOwn ? undefined : byTitle.get(title ?? '');
    if (item) return { value: itemValue(item), item };
    // An item's label must not depend on the page, or the graph would depend on which page came last.
    if (itemId) return { value: { type: 'entity', id: itemId, label: itemId } };
    return { value: title === undefined ? localValue(page, bareTitle(text)) : titledValue(page, title) };
  };
}
