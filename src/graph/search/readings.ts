import type { Fact } from '../../../schemas/fact.js';
import type { Value } from '../../../schemas/value.js';
import { valueKey } from '../../core/identity.js';
import { compareText } from '../../core/version.js';
import { dateBounds, type Days } from '../date-bounds.js';

/** The same for all the ids of one thing. */
const thingKey = (value: Value): string => (value.type === 'entity' && value.canonical) || valueKey(value);

export const endsOf = ({ subject, value }: Fact): string[] => [
  subject.canonical ?? subject.id,
  thingKey(value),
];

/** The facts that share it are readings of one triple, with more or fewer qualifiers. */
export const tripleOf = (fact: Fact): string => JSON.stringify([fact.property, ...endsOf(fact)]);

/** Of two readings, whether `poorer` has only some of the other's qualifiers. Of two that say the same, the surer counts. */
export function saysMore(fact: Fact, poorer: Fact): boolean {
  const [more = [], fewer = []] = [fact, poorer].map(({ qualifiers }) =>
    qualifiers.map(({ property, value }) => `${property} ${thingKey(value)}`),
  );
  const lead =
    more.length - fewer.length || fact.confidence - poorer.confidence || compareText(poorer.id, fact.id);
  return lead > 0 && fewer.every((qualifier) => more.includes(qualifier));
}

/**
 * Whether a fact held on any of the days, or undefined if no reading of its triple has a date. One reading may know
 * the end that another lacks: "from 2006" beside "2006 to 2010" did not hold in 2012.
 */
export function heldOn([first, last]: Days, fact: Fact, readings: readonly Fact[]): boolean | undefined {
  const [own, others] = [
    dateBounds(fact.qualifiers),
    readings.map(({ qualifiers }) => dateBounds(qualifiers)),
  ];
  const { startEarliest: from, startLatest: to } = own;
  if (!from && !own.endLatest) {
    const dated = readings.filter((_, n) => others[n]?.startEarliest ?? others[n]?.endLatest);
    return dated.length ? dated.some((one) => heldOn([first, last], one, readings)) : undefined;
  }
  const ends = others.flatMap(({ startEarliest, startLatest, endLatest }) => {
    if (!from || !to || !endLatest) return [];
    const isOneTerm =
      startEarliest && startLatest ? startEarliest <= to && from <= startLatest : endLatest >= from;
    return isOneTerm ? endLatest : [];
  });
  const starts = others.flatMap(({ startEarliest, endEarliest, endLatest }) => {
    if (!own.endEarliest || !own.endLatest || !startEarliest || !endEarliest || !endLatest) return [];
    return endEarliest <= own.endLatest && own.endEarliest <= endLatest ? startEarliest : [];
  });
  const [start, end] = [from ?? starts.sort()[0], own.endLatest ?? ends.sort()[0]];
  return (!start || start <= last) && (!end || end >= first);
}
