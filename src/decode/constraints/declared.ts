import type { Bound, Constraint, ConstraintOf } from '../../../schemas/constraint.js';
import type { Entity, Statement } from '../../../schemas/entity.js';
import type { Value } from '../../../schemas/value.js';
import { STRENGTH } from './strengths.js';

// https://www.wikidata.org/wiki/Help:Property_constraints_portal
const PROPERTY_CONSTRAINT = 'P2302';
const PARAMETER = {
  class: 'P2308',
  relation: 'P2309',
  separator: 'P4155',
  property: 'P2306',
  minimum: ['P2313', 'P2310'],
  maximum: ['P2312', 'P2311'],
  exception: 'P2303',
  status: 'P2316',
} as const;
const RELATIONS: Record<string, ConstraintOf<'value-type'>['relation']> = {
  Q21514624: 'subclass',
  Q30208840: 'either',
};
const STATUSES: Record<string, number> = { Q21502408: STRENGTH.mandatory, Q62026391: STRENGTH.suggestion };
/** Prose has no ranks, so where one value must be the best, the others are those of other times. */
export const TIME_QUALIFIERS = ['P580', 'P582', 'P585'];

function constraintOf(property: string, { value: kind, qualifiers }: Statement): Constraint | undefined {
  const valuesOf = (...wanted: string[]): Value[] =>
    qualifiers.filter(({ property }) => wanted.includes(property)).map(({ value }) => value);
  const idsOf = (wanted: string): string[] =>
    valuesOf(wanted).flatMap((value) => (value.type === 'entity' ? [value.id] : []));
  const boundOf = (wanted: readonly string[]): Bound | undefined =>
    valuesOf(...wanted).find((value) => value.type === 'time' || value.type === 'quantity');
  const common = {
    property,
    source: 'wikidata',
    strength: STATUSES[idsOf(PARAMETER.status)[0] ?? ''] ?? STRENGTH.usual,
    exceptions: idsOf(PARAMETER.exception),
  } as const;
  const ofClasses = (type: 'subject-type' | 'value-type'): Constraint | undefined => {
    const [classes, [relation = '']] = [idsOf(PARAMETER.class), idsOf(PARAMETER.relation)];
    return classes.length
      ? { ...common, type, classes, relation: RELATIONS[relation] ?? 'instance' }
      : undefined;
  };

  switch (kind.type === 'entity' && kind.id) {
    case 'Q21503250':
      return ofClasses('subject-type');
    case 'Q21510865':
      return ofClasses('value-type');
    case 'Q19474404':
      return { ...common, type: 'single-value', separators: idsOf(PARAMETER.separator) };
    case 'Q52060874':
      return {
        ...common,
        type: 'single-value',
        separators: [...idsOf(PARAMETER.separator), ...TIME_QUALIFIERS],
      };
    case 'Q21510851':
      return { ...common, type: 'allowed-qualifiers', qualifiers: idsOf(PARAMETER.property) };
    case 'Q21510860':
      return { ...common, type: 'range', min: boundOf(PARAMETER.minimum), max: boundOf(PARAMETER.maximum) };
    default:
      return undefined;
  }
}

/** Those of a property's constraints in Wikidata that facts from text can break. */
export function declaredConstraints({ id, statements }: Entity): Constraint[] {
  return statements.flatMap(
    (statement) => (statement.property === PROPERTY_CONSTRAINT && constraintOf(id, statement)) || [],
  );
}

/** Whether anyone has said what the property allows, if only by kinds of constraint that are not read here. */
export function declaresConstraints({ statements }: Entity): boolean {
  return statements.some(({ property }) => property === PROPERTY_CONSTRAINT);
}
