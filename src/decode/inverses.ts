import type { ModelSpec } from '../../schemas/model.js';
import type { Candidate, Document } from '../core/document.js';
import { END_TIME, START_TIME } from '../core/time.js';
import { isWitnessed, kindChecker, tripleKey, type Claim, type QualifierClaim } from './claims.js';

/** The logit of a side that was not read at all. */
const UNREAD = -5;

/** One side's qualifiers, and the dates that only the other was surely read with. */
function withDatesOf(own: QualifierClaim[], others: QualifierClaim[]): QualifierClaim[] {
  const dates = others.filter(
    ({ property, logit }) =>
      [START_TIME, END_TIME].includes(property) &&
      logit >= 0 &&
      !own.some((one) => one.property === property && one.logit >= 0),
  );
  const isReplaced = (one: QualifierClaim): boolean =>
    dates.some(({ property, thing }) => one.property === property && one.thing === thing);
  return [...own.filter((one) => !isReplaced(one)), ...dates.map((one) => ({ ...one, isTaught: false }))];
}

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
    const isOtherTaught = isWitnessed(inverse, value, document);
    const turned = (one: Candidate): Candidate => ({
      ...one,
      subject: one.value,
      property: inverse.id,
      value: one.subject,
    });
    const ofOther = other?.qualifiers ?? [];
    const qualifiers = isMutual ? withDatesOf(claim.qualifiers, ofOther) : claim.qualifiers;
    agreed.set(key, {
      ...claim,
      ...shared,
      otherSide: other?.logit ?? UNREAD,
      qualifiers,
      leader: isMutual && isOtherTaught ? otherKey : undefined,
    });
    agreed.set(otherKey, {
      ...claim,
      ...shared,
      otherSide: logit,
      subject: value,
      property: inverse.id,
      value: subject,
      candidate: turned(claim.candidate),
      readings: claim.readings.map((reading) => ({ ...reading, candidate: turned(reading.candidate) })),
      qualifiers: inverse.id === property ? qualifiers : withDatesOf(ofOther, claim.qualifiers),
      isTaught: isOtherTaught,
      isTuned: inverse.tuned ?? false,
      leader: isMutual && claim.isTaught ? key : undefined,
    });
  }
  return [...agreed.values()];
}
