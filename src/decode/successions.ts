import { mainSentence } from '../core/document.js';
import { best } from '../core/odds.js';
import { kindOf } from '../link/clusters.js';
import { groupBy } from '../core/lists.js';
import type { Claim, QualifierClaim } from './claims.js';

const POSITION_HELD = 'P39';
/** "Replaces" and "replaced by". */
const SUCCESSION = ['P1365', 'P1366'];

/** Sure readings of an office nearby speak for it, and so does being sure of it at all. */
function fitOf(office: Claim, sentence: number): number {
  const fits = office.readings.map(
    ({ candidate, logit }) => logit - Math.log1p(Math.abs(mainSentence(candidate) - sentence)),
  );
  return fits.reduce((a, b) => Math.max(a, b), -Infinity);
}

/**
 * A person succeeds another in an office, which the paragraph on the election seldom names. So a claim that one
 * replaces another also qualifies the office that is read nearest to it.
 */
export function withSuccessions(claims: Claim[]): Claim[] {
  const likely = claims.filter(({ logit }) => logit >= 0);
  const offices = groupBy(
    likely.filter(({ property }) => property === POSITION_HELD),
    ({ subject }) => subject,
  );
  const added = new Map<Claim, QualifierClaim[]>();
  for (const { subject, property, value: thing, candidate, logit, isWhole } of likely) {
    if (!SUCCESSION.includes(property) || kindOf(thing.mentions) !== 'person') continue;
    const own = offices.get(subject) ?? [];
    const isKnown = own.some(({ qualifiers }) =>
      qualifiers.some((one) => one.property === property && one.thing === thing && one.logit >= 0),
    );
    const office = isKnown ? undefined : best(own, (one) => fitOf(one, mainSentence(candidate)));
    if (!office) continue;
    const others = added.get(office) ?? office.qualifiers;
    const replaced = others.find((one) => one.property === property && one.thing === thing);
    const qualifier = {
      property,
      thing,
      mention: candidate.value,
      candidate: office.candidate,
      logit,
      isWhole,
      isTaught: false,
    };
    added.set(office, [...others.filter((one) => one !== replaced), qualifier]);
  }
  return claims.map((claim) => (added.has(claim) ? { ...claim, qualifiers: added.get(claim)! } : claim));
}
