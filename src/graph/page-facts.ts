import type { Fact, PageFact } from '../../schemas/fact.js';
import { at, groupBy, sortedUnion } from '../core/lists.js';
import { spansOf } from '../core/marks.js';
import type { PageHead } from '../core/ports/graph.js';
import { compareText } from '../core/version.js';
import { compareEvidence } from './rebuild-facts.js';

/** One line for each fact, in the order of their ids, with the evidence of all the lines given for it. */
export function mergeFacts(facts: readonly Fact[]): Fact[] {
  const merged = [...groupBy(facts, ({ id }) => id).values()].map((same): Fact => {
    const fact = {
      ...at(same, 0),
      confidence: same.reduce((highest, { confidence }) => Math.max(highest, confidence), 0),
      violations: sortedUnion(same.map(({ violations }) => violations)),
      evidence: same.flatMap(({ evidence }) => evidence).sort(compareEvidence),
    };
    if (!same.every(({ inferred }) => inferred)) delete fact.inferred;
    return fact;
  });
  return merged.sort((a, b) => compareText(a.id, b.id));
}

/** A page's facts, as `export` would list them if the graph had no other page. */
export function factsOf({ page, version: { revisionId } }: PageHead, facts: readonly PageFact[]): Fact[] {
  return mergeFacts(
    facts.flatMap(({ evidence, wikidata, violations, ...named }) =>
      evidence.map(({ sentences, confidence, marks }) => ({
        ...named,
        confidence,
        wikidata,
        violations,
        evidence: [{ ...page, revisionId, text: at(sentences, 0), sentences, ...spansOf(marks) }],
      })),
    ),
  );
}
