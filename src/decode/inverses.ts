import type { ModelSpec } from '../../schemas/model.js';
import type { Candidate, Document } from '../core/document.js';
import { isTaught, kindChecker, tripleKey, type Claim } from './claims.js';

/** The logit of a side that was not read at all. */
const UNREAD = -5;

/**
 * One statement is one fact, from whichever side it is put. Two properties that imply each other get the mean of their
 * logits, and one that is only implied gets no less than what implies it.
 */
export function withInverses(claims: readonly Claim[], document: Document, spec: ModelSpec): Claim[] {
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
    const isMutual = inverse.inverse === property;
    const shared = isMutual && { logit: (logit + (other?.logit ?? UNREAD)) / 2 };
    const isOtherTaught = isTaught(inverse, value, document);
    const turned = (one: Candidate): Candidate => ({
      ...one,
      subject: one.value,
      property: inverse.id,
      value: one.subject,
    });
    agreed.set(key, { ...claim, ...shared, leader: isMutual && isOtherTaught ? otherKey : undefined });
    agreed.set(otherKey, {
      ...claim,
      ...shared,
      subject: value,
      property: inverse.id,
      value: subject,
      candidate: turned(claim.candidate),
      readings: claim.readings.map((reading) => ({ ...reading, candidate: turned(reading.candidate) })),
      // The two sides of a marriage have the same dates.
      qualifiers: inverse.id === property ? claim.qualifiers : (other?.qualifiers ?? []),
      isTaught: isOtherTaught,
      leader: isMutual && claim.isTaught ? key : undefined,
    });
  }
  return [...agreed.values()];
}
