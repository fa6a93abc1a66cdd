import type { Document, Mention } from '../core/document.js';
import { groupBy } from '../core/lists.js';
import type { Claim } from './claims.js';

const [BORN, DIED] = ['P569', 'P570'];

function datesOf(claims: readonly Claim[], property: string): Set<Mention> {
  const readings = claims.flatMap((claim) => (claim.property === property ? claim.readings : []));
  return new Set(readings.flatMap(({ candidate, logit }) => (logit > 0 ? [candidate.value] : [])));
}

/**
 * A date of birth, and one of death that comes next in its sentence, date a life and nothing else. The role head sees
 * one fact at a time, and takes them for the term of an office or a marriage that stands near.
 */
export function withoutLifespans(claims: Claim[], { mentions }: Document): Claim[] {
  const [births, deaths] = [datesOf(claims, BORN), datesOf(claims, DIED)];
  if (!births.size) return claims;
  const times = mentions.filter(({ kind }) => kind === 'time');
  const ends = [...groupBy(times, ({ sentence }) => sentence).values()].flatMap((own) =>
    own.filter((date, n) => deaths.has(date) && births.has(own[n - 1]!)),
  );
  const spans = new Set([...births, ...ends]);
  return claims.map((claim) => ({
    ...claim,
    qualifiers: claim.qualifiers.filter(({ mention }) => !spans.has(mention)),
  }));
}
