import type { ModelSpec } from '../../schemas/model.js';
import { kindOf } from '../link/clusters.js';
import { keyOf, type Claim } from './claims.js';

const [PART_OF, MEMBER_OF] = ['P361', 'P463'];

/** A person who is part of a group is its member. Corpora mark the one or the other, so the reader may see just one. */
export function withMemberships(accepted: Claim[], { properties }: ModelSpec): Claim[] {
  if (!properties.some(({ id }) => id === MEMBER_OF)) return accepted;
  const known = new Set(accepted.map(keyOf));
  const inferred = accepted
    .filter(({ property }) => property === PART_OF)
    .filter(
      ({ subject, value }) =>
        kindOf(subject.mentions) === 'person' && kindOf(value.mentions) === 'organization',
    )
    .map((part): Claim => ({ ...part, property: MEMBER_OF, premises: [part] }));
  return [...accepted, ...inferred.filter((claim) => !known.has(keyOf(claim)))];
}
