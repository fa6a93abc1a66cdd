import { mainSentence } from '../core/document.js';
import { best } from '../core/odds.js';
import { groupBy } from '../core/lists.js';
import { serialOf } from '../core/memo.js';
import type { Claim } from './claims.js';

/** Place of birth, of death, and of formation. */
const AT_ONE_PLACE = ['P19', 'P20', 'P740'];

/**
 * A person is born in one place, which one sentence may name several times over: "in Lima, Peru". So that is no
 * single value, but a place from any other sentence has only its odds against the surest.
 */
export function atOnePlace(claims: Claim[]): Claim[] {
  const rivals = groupBy(
    claims.filter(({ property }) => AT_ONE_PLACE.includes(property)),
    ({ subject, property }) => `${serialOf(subject)} ${property}`,
  );
  const lowered = new Map<Claim, Claim>();
  for (const same of rivals.values()) {
    const surest = best(same, ({ logit }) => logit)!;
    const said = surest.readings.flatMap(({ candidate, logit }) =>
      logit >= 0 ? [mainSentence(candidate)] : [],
    );
    for (const claim of same)
      if (said.length && !said.includes(mainSentence(claim.candidate)) && claim.logit < surest.logit)
        lowered.set(claim, { ...claim, logit: claim.logit - surest.logit });
  }
  return claims.map((claim) => lowered.get(claim) ?? claim);
}
