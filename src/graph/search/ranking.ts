import { isEqual } from 'es-toolkit/predicate/isEqual';
import type { Value } from '../../../schemas/value.js';
import { valueKey } from '../../core/identity.js';
import { best } from '../../core/odds.js';
import type { FactRecord } from '../../core/ports/graph.js';
import { compareText } from '../../core/version.js';
import type { FactGroup } from './nearby-facts.js';

export interface ScoredFact {
  fact: FactRecord;
  group: FactGroup;
  score: number;
}

/** What a fact loses for each above it of its group, so that a second guess at the question gets a place too. */
export const REPEATED_GROUP = 2;
/** The same for one between the same two things, as an inverse fact is. */
const REPEATED_ENDS = 4;

/** The same for all the ids of one thing. */
const thingKey = (value: Value): string => (value.type === 'entity' && value.canonical) || valueKey(value);

function endsOf({ subject, value }: FactRecord): string[] {
  return [subject.canonical ?? subject.id, thingKey(value)];
}

/** Whether `poorer` has the same triple, and only some of its qualifiers. Of two that say the same, the surer counts. */
function saysMore(fact: FactRecord, poorer: FactRecord): boolean {
  if (fact.property !== poorer.property || !isEqual(endsOf(fact), endsOf(poorer))) return false;
  const [more, fewer] = [fact, poorer].map(({ qualifiers }) =>
    qualifiers.map(({ property, value }) => `${property} ${thingKey(value)}`),
  ) as [string[], string[]];
  const lead =
    more.length - fewer.length || fact.confidence - poorer.confidence || compareText(poorer.id, fact.id);
  return lead > 0 && fewer.every((qualifier) => more.includes(qualifier));
}

/** The best first. A fact that says more than another takes its place. */
export function rank(scored: readonly ScoredFact[], limit: number): ScoredFact[] {
  let left = scored
    .filter(({ fact }) => !scored.some((other) => saysMore(other.fact, fact)))
    .map((one) => {
      const poorer = scored.filter(({ fact }) => saysMore(one.fact, fact));
      return {
        ...one,
        ends: JSON.stringify(endsOf(one.fact).sort()),
        score: Math.max(one.score, ...poorer.map(({ score }) => score)),
      };
    });
  const ranked: ScoredFact[] = [];
  while (ranked.length < limit) {
    const next = best(left, ({ score }) => score);
    if (!next) break;
    ranked.push(next);
    left = left.filter(({ fact }) => fact.id !== next.fact.id);
    for (const one of left)
      one.score -=
        REPEATED_GROUP * Number(one.group === next.group) + REPEATED_ENDS * Number(one.ends === next.ends);
  }
  return ranked;
}
