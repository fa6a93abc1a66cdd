import type { PageFact } from '../../../schemas/fact.js';
import type { EntityValue, Value } from '../../../schemas/value.js';

type Stated = Pick<PageFact, 'subject' | 'value' | 'qualifiers'>;
export type Named = Omit<EntityValue, 'type'>;
export type Details = Pick<EntityValue, 'kind' | 'aliases' | 'canonical'>;

export function entitiesIn({ subject, value, qualifiers }: Stated): Named[] {
  return [
    subject,
    ...[value, ...qualifiers.map(({ value }) => value)].filter((one) => one.type === 'entity'),
  ];
}

/** Leaves out what says nothing, and gives the rest a fixed order. */
export function details({ kind, aliases, canonical }: Details): Details {
  return { ...(kind && { kind }), ...(aliases?.length && { aliases }), ...(canonical && { canonical }) };
}

/** The fact, with other details on each of its entities. */
export function withDetails<F extends Stated>(fact: F, detailsOf: (entity: Named) => Details): F {
  const { subject, qualifiers } = fact;
  const described = (value: Value): Value => {
    if (value.type !== 'entity') return value;
    const { type, id, label } = value;
    return { type, id, ...(label !== undefined && { label }), ...details(detailsOf(value)) };
  };
  return {
    ...fact,
    subject: { id: subject.id, label: subject.label, ...details(detailsOf(subject)) },
    value: described(fact.value),
    qualifiers: qualifiers.map((one) => ({ ...one, value: described(one.value) })),
  };
}
