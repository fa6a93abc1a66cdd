import type { Statement } from '../../schemas/entity.js';
import type { Value } from '../../schemas/value.js';
import { valuesAgree } from '../facts/agreement.js';
import { PRECISION } from '../facts/time.js';

export interface WeakLabel {
  kind: 'main' | 'supplementary';
  /** The qualifiers that the sentence mentions. `mention` indexes the values given. */
  roles: { role: string; mention: number }[];
}

/** "The 1950s" agrees with a birth in 1952, but does not state it. */
export function states(mention: Value, stated: Value): boolean {
  const vague =
    mention.type === 'time' &&
    stated.type === 'time' &&
    mention.precision < Math.min(PRECISION.year, stated.precision);
  return !vague && valuesAgree(mention, stated);
}

/**
 * The weak distant-supervision rule of Yuan et al. A statement's main entities are its subject and value, and its
 * supplementary entities are its qualifiers. A sentence that mentions both main entities is a main sentence; one
 * that mentions either, or two supplementary entities, is a supplementary sentence, wherever it stands on the page.
 *
 * An article often leaves its own subject unsaid ("Members included …"): `subjectImplied` counts it as mentioned
 * in any sentence that has the value.
 */
export function weakLabel(
  mentions: Value[],
  subject: Value,
  statement: Statement,
  subjectImplied = false,
): WeakLabel | undefined {
  const hasSubject = mentions.some((mention) => valuesAgree(mention, subject));
  const hasValue = mentions.some((mention) => states(mention, statement.value));
  const mentioned = statement.qualifiers
    .map(({ property, value }) =>
      mentions.flatMap((mention, i) => (states(mention, value) ? [{ role: property, mention: i }] : [])),
    )
    .filter((roles) => roles.length > 0);
  const roles = mentioned.flat();
  if (hasValue && (hasSubject || subjectImplied)) return { kind: 'main', roles };
  return hasSubject || hasValue || mentioned.length >= 2 ? { kind: 'supplementary', roles } : undefined;
}
