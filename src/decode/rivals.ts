import type { RivalWeights } from '../../schemas/decoder.js';
import type { ModelSpec } from '../../schemas/model.js';
import { sum } from '../core/lists.js';
import { serialOf } from '../core/memo.js';
import { tripleKey, type Claim } from './claims.js';

/** A rival that leads by more says no more. */
const LONGEST_LEAD = 3;

/** Gives how far the surest claim with the same key leads each one. */
function leads(
  claims: readonly Claim[],
  keyOf: (claim: Claim) => string,
): (claim: Claim, key?: string) => number {
  const keys = new Map(claims.map((claim) => [claim, keyOf(claim)]));
  const surest = new Map<string, number>();
  for (const [{ logit }, key] of keys) surest.set(key, Math.max(logit, surest.get(key) ?? -Infinity));
  return (claim, key = keys.get(claim)!) =>
    Math.min(LONGEST_LEAD, Math.max(0, (surest.get(key) ?? -Infinity) - claim.logit));
}

/** How each claim stands to those that would explain the same words better. */
export function rivalries(
  claims: readonly Claim[],
  { properties }: ModelSpec,
): (claim: Claim) => RivalWeights {
  const symmetric = new Set(properties.flatMap(({ id, inverse }) => (inverse === id ? [id] : [])));
  const ofSubjects = leads(claims, ({ property, candidate }) => `${property} ${serialOf(candidate.value)}`);
  const ofValues = leads(claims, ({ property, candidate }) => `${property} ${serialOf(candidate.subject)}`);
  const ofProperties = leads(claims, ({ subject, value }) => tripleKey(subject, '', value));
  const ofTriples = leads(claims, ({ subject, property, value }) => tripleKey(subject, property, value));
  return (claim) => {
    const reversed = tripleKey(claim.value, claim.property, claim.subject);
    return {
      subject: ofSubjects(claim),
      value: ofValues(claim),
      property: ofProperties(claim),
      reversed: symmetric.has(claim.property) ? 0 : Math.min(1, ofTriples(claim, reversed)),
    };
  };
}

/** The pair scorer sees one pair at a time, so in "Ann was born in Oslo, and Bo in Bergen" it half believes all four. */
export function withRivals(claims: Claim[], spec: ModelSpec): Claim[] {
  const { rivals: weights } = spec.calibration;
  if (!weights) return claims;
  const [rivalryOf, names] = [rivalries(claims, spec), Object.keys(weights) as (keyof RivalWeights)[]];
  return claims.map((claim) => {
    const rivalry = rivalryOf(claim);
    return { ...claim, logit: claim.logit + sum(names.map((name) => weights[name] * rivalry[name])) };
  });
}
