import { groupBy, sum } from '../../../src/core/lists.js';
import { hashText } from '../../../src/core/random.js';
import type { Row } from './rows.js';

const teaches = ({ facts }: Row): boolean => facts.some(({ isStated }) => isStated);

/**
 * The windows that state a fact, and as many others as fit in `pieces`. A window is the likelier to be drawn the more
 * rivals it has: things that are not this page's values, but are another page's, of a property that this one has.
 */
export function select(rows: Row[], pieces: number): Row[] {
  const facts = rows.flatMap((row) => row.facts.filter(({ isStated }) => isStated));
  const asValue = groupBy(facts, ({ value }) => value);
  const rivalsIn = ({ mentions, facts, properties, subject }: Row): number => {
    const own = [subject, ...facts.map(({ value }) => value)];
    const rivals = mentions.filter(
      ({ thing, kind }) =>
        kind !== 'time' &&
        !own.includes(thing) &&
        asValue.get(thing)?.some(({ property }) => property in properties),
    );
    return new Set(rivals.map(({ thing }) => thing)).size;
  };
  const chosen = new Set(rows.filter(teaches));
  let room = pieces - sum([...chosen].map((row) => row.pieces));
  // Weighted sampling without replacement (Efraimidis and Spirakis 2006), with a hash for the random number.
  const others = rows
    .filter((row) => !chosen.has(row) && row.mentions.length)
    .map((row) => ({ row, rank: (hashText(row.text) / 2 ** 32) ** (1 / (0.15 + rivalsIn(row))) }))
    .sort((a, b) => b.rank - a.rank);
  for (const { row } of others) if ((room -= row.pieces) >= 0) chosen.add(row);
  return rows.filter((row) => chosen.has(row));
}
