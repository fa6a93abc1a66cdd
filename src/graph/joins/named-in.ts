import type { PageFact } from '../../../schemas/fact.js';
import type { Document } from '../../core/document.js';
import { en } from '../../lang/en/index.js';
import { aliasesOf, entityKindOf } from '../../link/identify.js';
import { entitiesIn, withDetails, type Details } from './entity-values.js';

/** Gives each entity the kind and the aliases that it has on this page. */
export function asNamedIn({ things }: Document, facts: readonly PageFact[]): PageFact[] {
  const stated = new Set(facts.flatMap(entitiesIn).map(({ id }) => id));
  const known = new Map<string, Details>();
  for (const thing of new Set(things.values())) {
    const { value } = thing;
    if (value.type === 'entity' && stated.has(value.id))
      known.set(value.id, { kind: entityKindOf(thing), aliases: aliasesOf(thing, value.label ?? '', en) });
  }
  return facts.map((fact) => withDetails(fact, ({ id }) => known.get(id) ?? { kind: 'other' }));
}
