import type { Constraint } from '../../schemas/constraint.js';
import type { Kind } from '../../schemas/encoder.js';
import type { PageFact } from '../../schemas/fact.js';
import type { ModelSpec, Signature } from '../../schemas/model.js';
import { factId } from '../core/identity.js';
import type { KnowledgeBase, Relation } from '../core/ports/knowledge-base.js';
import { propertyOf, relationIdOf } from '../core/relations.js';
import { constraintName } from './constraints/atom.js';
import { TIME_QUALIFIERS } from './constraints/declared.js';
import { STRENGTH } from './constraints/strengths.js';

/** The encoder tells apart three kinds that are all `other` to a user. */
const kindsOf = (kind: Kind): Kind[] => (kind === 'other' ? ['other', 'role', 'concept'] : [kind]);

function declaredSignature(learned: Signature, { subject, value, symmetric }: Relation): Signature {
  const { id, inverse } = learned;
  return {
    ...learned,
    ...(subject && { subject: kindsOf(subject) }),
    ...(value && { value: kindsOf(value) }),
    inverse: (symmetric ?? inverse === id) ? id : inverse === id ? undefined : inverse,
  };
}

/** A firm has one chief at a time, and others before. */
function singleValue({ property, single }: Relation): Constraint[] {
  if (single === undefined) return [];
  const strength = single ? STRENGTH.usual : 0;
  return [{ type: 'single-value', property, source: 'user', strength, separators: TIME_QUALIFIERS }];
}

/** What the user's tables say of their relations outranks what the model has learned, and yields to `--constraints`. */
export function asDeclared(spec: ModelSpec, kb: KnowledgeBase): ModelSpec {
  if (!kb.own) return spec;
  const relations = kb.own.byProperty;
  const given = spec.decoder.constraints.map((one) => ({ ...one, property: propertyOf(kb, one.property) }));
  const names = new Set(given.map(constraintName));
  const declared = [...relations.values()]
    .flatMap(singleValue)
    .filter((one) => !names.has(constraintName(one)));
  return {
    ...spec,
    properties: spec.properties.map((one) => {
      const relation = relations.get(one.id);
      return relation ? declaredSignature(one, relation) : one;
    }),
    decoder: { ...spec.decoder, constraints: [...given, ...declared] },
  };
}

/** A relation with no label goes by its id, unless that is a property's, which has a label of its own. */
export function ownLabelOf({ own }: KnowledgeBase, property: string): string | undefined {
  const relation = own?.byProperty.get(property);
  return relation?.label ?? (relation?.id === property ? undefined : relation?.id);
}

export function withOwnId(fact: PageFact, kb: KnowledgeBase): PageFact {
  const property = relationIdOf(kb, fact.property);
  if (property === fact.property) return fact;
  return {
    ...fact,
    id: factId(fact.subject.id, property, fact.value, fact.qualifiers),
    property,
    violations: fact.violations.map((name) =>
      name.endsWith(`:${fact.property}`) ? name.slice(0, -fact.property.length) + property : name,
    ),
  };
}
