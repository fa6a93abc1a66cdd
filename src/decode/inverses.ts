import type { ReaderSpec } from '../../schemas/reader.js';
import { kindChecker, tripleKey, type Claim } from './claims.js';

/** The logit of a side that was not read at all. */
const UNREAD = -5;

/**
 * One statement is one fact, from whichever side it is put. Two properties that imply each other get the mean of their
 * logits, and one that is only implied gets no less than what implies it.
 */
export function withInverses(claims: readonly Claim[], spec: ReaderSpec): Claim[] {
  const mayBe = kindChecker();
  const properties = new Map(spec.properties.map((one) => [one.id, one]));
  const read = new Map(claims.map((claim) => [tripleKey(claim.subject, claim.property, claim.value), claim]));
  const agreed = new Map(read);
  for (const [key, claim] of read) {
    const { subject, property, value, logit } = claim;
    const inverse = properties.get(properties.get(property)?.inverse ?? '');
    if (!inverse || !mayBe(value, inverse.subject) || !mayBe(subject, inverse.value)) continue;
    const otherKey = tripleKey(value, inverse.id, subject);
    const other = read.get(otherKey);
    if (other && other.logit > logit) continue;
    const shared = inverse.inverse === property ? (logit + (other?.logit ?? UNREAD)) / 2 : logit;
    const { candidate } = claim;
    const turned = { ...candidate, subject: candidate.value, property: inverse.id, value: candidate.subject };
    // The two sides of a marriage have the same dates.
    const qualifiers = inverse.id === property ? claim.qualifiers : (other?.qualifiers ?? []);
    agreed.set(key, { ...claim, logit: shared });
    agreed.set(otherKey, {
      subject: value,
      property: inverse.id,
      value: subject,
      logit: shared,
      candidate: turned,
      qualifiers,
    });
  }
  return [...agreed.values()];
}
