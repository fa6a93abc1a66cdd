import type { Document, Mention } from '../core/document.js';
import { at, groupBy } from '../core/lists.js';
import { eventInDoubt, type LifeEvent } from '../lang/en/doubtful-ranges.js';
import type { Claim } from './claims.js';

const [BORN, DIED] = ['P569', 'P570'];
const EVENTS: Record<string, LifeEvent> = { [BORN]: 'start', [DIED]: 'end', P571: 'start', P576: 'end' };

function datesOf(claims: readonly Claim[], property: string): Set<Mention> {
  const readings = claims.flatMap((claim) => (claim.property === property ? claim.readings : []));
  return new Set(readings.flatMap(({ candidate, logit }) => (logit > 0 ? [candidate.value] : [])));
}

/** Each date with the one that comes next in its sentence. */
function datePairs({ mentions }: Document): [Mention, Mention][] {
  const times = mentions.filter(({ kind }) => kind === 'time');
  return [...groupBy(times, ({ sentence }) => sentence).values()].flatMap((own) =>
    own.slice(1).map((date, n): [Mention, Mention] => [at(own, n), date]),
  );
}

/** The reader takes two dates after "born" for a birth and a death, also where both bound the birth. */
function withoutDoubts(claims: Claim[], pairs: [Mention, Mention][], { prose }: Document): Claim[] {
  const dates = new Set(
    claims.flatMap(({ property, candidate }) => (EVENTS[property] ? [candidate.value] : [])),
  );
  const events = new Map<Mention, LifeEvent>();
  for (const pair of pairs.filter((pair) => pair.some((date) => dates.has(date)))) {
    const event = eventInDoubt(prose.sentences[pair[0].sentence]?.text ?? '', ...pair);
    if (event) for (const date of pair) events.set(date, event);
  }
  return claims.filter(({ property, candidate }) => {
    const [own, dated] = [EVENTS[property], events.get(candidate.value)];
    return !own || !dated || own === dated;
  });
}

/**
 * A date of birth, and one of death that comes next in its sentence, date a life and nothing else. The role head sees
 * one fact at a time, and takes them for the term of an office or a marriage that stands near.
 */
export function withoutLifespans(claims: Claim[], document: Document): Claim[] {
  const [births, deaths, pairs] = [datesOf(claims, BORN), datesOf(claims, DIED), datePairs(document)];
  const kept = withoutDoubts(claims, pairs, document);
  if (!births.size) return kept;
  const ends = pairs.flatMap(([first, last]) => (births.has(first) && deaths.has(last) ? [last] : []));
  const spans = new Set([...births, ...ends]);
  return kept.map((claim) => ({
    ...claim,
    qualifiers: claim.qualifiers.filter(({ mention }) => !spans.has(mention)),
  }));
}
