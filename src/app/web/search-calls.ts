import { z } from 'zod';
import type { EvidenceRecord } from '../../core/ports/graph.js';
import { revisionUrl } from '../../graph/browse/revision-url.js';
import { shownFact, type ShownFact } from '../../graph/browse/shown-facts.js';
import type { Search } from '../../graph/search/search.js';
import { call } from './call.js';

const MOST_EVIDENCE = 3;

export interface FoundFact extends ShownFact {
  /** The surest few of its live evidence. */
  evidence: (EvidenceRecord & { link?: string })[];
}

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the page's types are drawn from it
export function searchCalls(search: Search) {
  return {
    /** The facts that best answer a question or match a name, and the entities that the text was taken to name. */
    ask: call({ text: z.string(), limit: z.number().optional() }, async ({ text, limit }) => {
      const { entities, facts } = await search(text, limit);
      const found = facts.map((fact): FoundFact => ({
        ...shownFact(fact),
        evidence: fact.evidence
          .toSorted((a, b) => b.confidence - a.confidence)
          .slice(0, MOST_EVIDENCE)
          .map((one) => ({ ...one, link: revisionUrl(one) })),
      }));
      return { entities, facts: found };
    }),
  };
}
