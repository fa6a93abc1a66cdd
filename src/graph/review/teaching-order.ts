import type { WikidataStatus } from '../../../schemas/fact.js';
import { groupBy } from '../../core/lists.js';
import type { EvidenceRecord, FactRecord } from '../../core/ports/graph.js';
import { compareText } from '../../core/version.js';

/** How much a verdict adds to the knowledge base, which labels the facts that it has, and those that it contradicts. */
const NEWS: Record<WikidataStatus, number> = {
  unlinked: 1,
  missing: 1,
  'adds-qualifiers': 0.6,
  conflicts: 0.4,
  known: 0.2,
};
/** No sentence states an inferred fact, so the reader learns little from its verdict. */
const INFERRED = 0.1;
const WORDING_WORDS = 3;

const NEWS_CASES = Object.entries(NEWS).map(
  ([status, news]) => `WHEN f.wikidata = '${status}' THEN ${news.toFixed(2)}`,
);

/** What a verdict on the fact `f` would teach by itself, in Cypher. No fact has a confidence under one half. */
export const WORTH = `(1.0 - f.confidence) * (CASE WHEN f.inferred THEN ${INFERRED} ELSE 1.0 END)
  * (CASE ${NEWS_CASES.join(' ')} ELSE 0.0 END)`;

const leadOf = ({ evidence }: FactRecord): EvidenceRecord | undefined => evidence.find(({ live }) => live);

/** Its property, and the words that lead up to the later of its two things, as "was born in". */
function wordingOf(fact: FactRecord): string {
  const { text = '', marks = [] } = leadOf(fact) ?? {};
  const [later, earlier] = marks
    .filter(({ sentence, role }) => sentence === 0 && (role === 'subject' || role === 'value'))
    .sort((a, b) => b.start - a.start);
  const words =
    text
      .slice(earlier?.end, later?.start)
      .toLowerCase()
      .match(/\p{L}+/gu) ?? [];
  return [fact.property, later?.role, ...words.slice(-WORDING_WORDS)].join(' ');
}

/** Tells how often it was given a key before. */
function counter(): (key: string | undefined) => number {
  const counts = new Map<string | undefined, number>();
  return (key) => counts.set(key, (counts.get(key) ?? -1) + 1).get(key)!;
}

/**
 * Orders facts, which come with their `WORTH` and the highest first. A wording that many of them share comes early,
 * since one verdict speaks for the others, and for that reason a fact yields once its wording or its page has had a
 * turn. The facts that were `seen` have had theirs.
 */
export function inTeachingOrder(
  pool: readonly { fact: FactRecord; worth: number }[],
  seen: readonly FactRecord[],
): FactRecord[] {
  const alike = groupBy(pool, ({ fact }) => wordingOf(fact));
  const [ofWording, ofPage] = [counter(), counter()];
  const takeTurn = (fact: FactRecord): number =>
    (1 + ofWording(wordingOf(fact))) ** 2 * (1 + ofPage(leadOf(fact)?.page));
  for (const fact of seen) takeTurn(fact);
  return pool
    .map(({ fact, worth }) => ({
      fact,
      worth: (worth * Math.sqrt(alike.get(wordingOf(fact))!.length)) / takeTurn(fact),
    }))
    .sort((a, b) => b.worth - a.worth || compareText(a.fact.id, b.fact.id))
    .map(({ fact }) => fact);
}
