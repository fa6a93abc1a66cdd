import type { EntityKind } from '../../schemas/value.js';
import { sharedId } from '../../src/core/local-ids.js';
import { entityKey } from '../../src/graph/joins/records.js';
import { entity, fact, write } from '../connectors/graph/writes.js';

/** An entity with no item, as a page of the source `wiki` names it. */
export const named = (kind: EntityKind, name: string, { born = '', aliases = [] as string[] } = {}) => ({
  ...entity(sharedId('wiki', kind, name, born), name),
  kind,
  aliases,
});
export const firm = (name: string, ...aliases: string[]) => named('organization', name, { aliases });
export const person = (name: string, born = '') => named('person', name, { born });

export const relation = (subject, property: string, value, qualifiers = {}) => ({
  ...fact(value, { subject, property, qualifiers }),
  propertyLabel:
    { P169: 'chief executive officer', P69: 'educated at', P31: 'instance of' }[property] ?? property,
});
export const mention = (subject) => relation(subject, 'P31', entity('Q1'));

export const ruling = (one, other, join) => ({ one: entityKey(one.id), other: entityKey(other.id), join });

export function dated(pageId: string, writtenOn: string, facts) {
  const page = write(pageId, 1, facts);
  return { ...page, prose: { ...page.prose!, writtenOn } };
}
