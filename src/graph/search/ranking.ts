import { groupBy } from '../../core/lists.js';
import { best } from '../../core/odds.js';
import type { FactGroup } from '../../core/ports/graph-search.js';
import type { FactRecord } from '../../core/ports/graph.js';
import { dateBounds, hasEnded, type Days } from '../date-bounds.js';
import { endsOf, heldOn, saysMore, tripleOf } from './readings.js';

export interface ScoredFact {
  fact: FactRecord;
  group: FactGroup;
  /** In the logits of the pair scorer, as are the amounts below. */
  score: number;
}

/** What a fact loses for each above it of its group, so that a second guess at the question gets a place too. */
export const REPEATED_GROUP = 6;
/** The same for one between the same two things. The other way round, it is mostly the same fact's inverse. */
const REPEATED_ENDS = { same: 3, reversed: 12 };
/** What it gains or loses by holding on a date that is asked about. With no date, what is past loses a little. */
const WORTH = { date: 4, past: 2 };

const groupKey = ({ canonical, role, property }: FactGroup): string =>
  JSON.stringify([canonical, role, property]);
/** A fact with no start holds when its latest document says so. */
const startOf = ({ fact }: ScoredFact): string | undefined =>
  dateBounds(fact.qualifiers).startEarliest ??
  fact.evidence
    .flatMap(({ writtenOn }) => writtenOn ?? [])
    .sort()
    .at(-1);

function timeliness(one: ScoredFact, group: ScoredFact[], readings: FactRecord[], days?: Days): number {
  const held = days && heldOn(days, one.fact, readings);
  if (held !== undefined) return held ? WORTH.date : -WORTH.date;
  const start = startOf(one);
  const isSucceeded = start !== undefined && group.some((other) => (startOf(other) ?? '') > start);
  return isSucceeded || hasEnded(one.fact) ? -WORTH.past : 0;
}

/** A fact that says more than another takes its place. */
function richest(scored: readonly ScoredFact[], days?: Days): ScoredFact[] {
  const groups = groupBy(scored, ({ group }) => groupKey(group));
  return [...groupBy(scored, ({ fact }) => tripleOf(fact)).values()].flatMap((same) => {
    const readings = same.map(({ fact }) => fact);
    return same
      .filter(({ fact }) => !readings.some((other) => saysMore(other, fact)))
      .map((one) => {
        const poorer = same.filter(({ fact }) => saysMore(one.fact, fact));
        const score = Math.max(one.score, ...poorer.map(({ score }) => score));
        return { ...one, score: score + timeliness(one, groups.get(groupKey(one.group))!, readings, days) };
      });
  });
}

/** The best first. `days` are those that the question asks about. */
export function rank(scored: readonly ScoredFact[], limit: number, days?: Days): ScoredFact[] {
  let left = richest(scored, days).map((one) => ({
    ...one,
    key: groupKey(one.group),
    ends: JSON.stringify(endsOf(one.fact)),
    reversed: JSON.stringify(endsOf(one.fact).reverse()),
  }));
  const ranked: ScoredFact[] = [];
  while (ranked.length < limit) {
    const next = best(left, ({ score }) => score);
    if (!next) break;
    ranked.push(next);
    left = left.filter(({ fact }) => fact.id !== next.fact.id);
    for (const one of left)
      one.score -=
        REPEATED_GROUP * Number(one.key === next.key) +
        REPEATED_ENDS.same * Number(one.ends === next.ends) +
        REPEATED_ENDS.reversed * Number(one.reversed === next.ends);
  }
  return ranked;
}
