import type { ModelSpec } from '../../schemas/model.js';
import type { Document, Mention, Thing } from '../core/document.js';
import { groupBy, sum } from '../core/lists.js';
import { best } from '../core/odds.js';
import { kindOf } from '../link/clusters.js';
import { LEAST_LOGIT, type Claim, type QualifierClaim } from './claims.js';
import { cuesAround } from './wording.js';

/** Only the surest facts of a property get any, and only from a page's first people, so a list costs no more than an article. */
const MOST = { owners: 4, people: 60, mentions: 6 };
const LEAST_OWNER = -1.5;

/** The mentions whose wording is weighed. */
export const weighedMentions = ({ mentions }: Thing): Mention[] => mentions.slice(0, MOST.mentions);

/**
 * The reader looks for a qualifier in its fact's window, but an article names an office in its lead and the predecessor
 * sections later. So anyone on the page may fill a role that rounds have taught, if the wording says so. Dates and
 * places are left to the reader, since they recur by chance.
 */
export function withDistantQualifiers(claims: Claim[], document: Document, spec: ModelSpec): Claim[] {
  const taught = claims.filter(({ isTaught, logit }) => isTaught && logit >= LEAST_OWNER);
  if (!taught.length) return claims;
  const { things, prose } = document;
  const weights = spec.decoder.learned?.weights ?? {};
  const people = [...new Set(things.values())]
    .filter(({ value, mentions }) => value.type === 'entity' && kindOf(mentions) === 'person')
    .slice(0, MOST.people);
  const ofPeople = new Set(spec.roles.flatMap(({ id, value }) => (value.includes('person') ? [id] : [])));

  function fillersOf(claim: Claim, role: string): QualifierClaim[] {
    const read = claim.qualifiers.flatMap(({ property, thing }) => (property === role ? [thing] : []));
    const telling = (mention: Mention): number =>
      sum(
        cuesAround(mention, prose).map((cue) => weights[`qualifier ${claim.property} ${role} ${cue}`] ?? 0),
      );
    return people
      .filter((thing) => ![claim.subject, claim.value, ...read].includes(thing))
      .map((thing) => {
        const mention = best(weighedMentions(thing), telling)!;
        const isWhole = !prose.sentences[mention.sentence]?.incomplete;
        // The reader has no opinion of it, so it stays out unless learned weights speak for it.
        const unread = { candidate: claim.candidate, logit: LEAST_LOGIT, isDistant: true };
        return { ...unread, property: role, thing, mention, isWhole, isTaught: true };
      });
  }

  const added = new Map(
    [...groupBy(taught, ({ property }) => property)].flatMap(([property, same]) => {
      const roles =
        spec.properties.find(({ id }) => id === property)?.roles.filter((id) => ofPeople.has(id)) ?? [];
      const owners = same.sort((a, b) => b.logit - a.logit).slice(0, MOST.owners);
      return owners.map((claim) => [claim, roles.flatMap((role) => fillersOf(claim, role))] as const);
    }),
  );
  return claims.map((claim) =>
    added.get(claim)?.length ? { ...claim, qualifiers: [...claim.qualifiers, ...added.get(claim)!] } : claim,
  );
}
