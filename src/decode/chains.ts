import { groupBy } from '../core/lists.js';
import { logit, sigmoid } from '../core/odds.js';
import { END_TIME } from '../core/time.js';
import { isSaidToHaveEnded, tripleKey, type Claim } from './claims.js';

const [LOCATED_IN, COUNTRY] = ['P131', 'P17'];
/** A village, its district, its province and its state. */
const LONGEST_CHAIN = 3;

const inOneSentence = ({ candidate }: Claim): boolean =>
  candidate.subject.sentence === candidate.value.sentence;

const stillHolds = (claim: Claim): boolean =>
  !isSaidToHaveEnded(claim) && claim.qualifiers.every(({ property }) => property !== END_TIME);

/**
 * What lies in a place also lies in that place's region and country. Such a claim is added, or given its premises if
 * it was read from two sentences, since those alone would not show why it holds.
 */
export function withChains(accepted: readonly Claim[]): Claim[] {
  const claims = new Map(
    accepted.map((claim) => [tripleKey(claim.subject, claim.property, claim.value), claim]),
  );
  const present = accepted.filter(stillHolds);
  const above = groupBy(
    present.filter(({ property }) => property === LOCATED_IN || property === COUNTRY),
    ({ subject }) => subject,
  );
  let reached = present.filter(({ property }) => property === LOCATED_IN);
  for (let length = 1; length < LONGEST_CHAIN; length++) {
    const added: Claim[] = [];
    for (const first of reached) {
      for (const second of above.get(first.value) ?? []) {
        const key = tripleKey(first.subject, second.property, second.value);
        const [known, premises] = [claims.get(key), [...(first.premises ?? [first]), second]];
        const odds = logit(sigmoid(first.logit) * sigmoid(second.logit));
        if (first.subject === second.value || known?.premises || (known ? inOneSentence(known) : odds < 0))
          continue;
        const claim = known
          ? { ...known, premises }
          : { ...second, subject: first.subject, logit: odds, readings: [], qualifiers: [], premises };
        claims.set(key, claim);
        if (claim.property === LOCATED_IN) added.push(claim);
      }
    }
    reached = added;
  }
  return [...claims.values()];
}
