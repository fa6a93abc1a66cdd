import { valueKey } from '../../src/facts/identity.js';
import { findFacts } from '../../src/pipeline/find-facts.js';
import type { AnalysedPage } from '../../src/pipeline/page-steps.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/ports/knowledge-base.js';
import type { Reader } from '../../src/ports/tensors.js';
import { specOf } from './readings.js';

const CREDULOUS: Pick<Reader, 'read'> = {
  read: async (_, pages) =>
    pages.map(({ candidates }) =>
      candidates.map(({ main }, candidate) => ({
        candidate,
        property: 'P1',
        confidence: 1,
        scores: { screen: 9 },
        selected: [main],
        roles: [],
      })),
    ),
};

/** The facts of a model that believes every candidate: no real model can find any other. */
export function factsOf(page: AnalysedPage, general = false) {
  const model = { spec: { ...specOf({ method: 'independent' }), general }, weights: new Uint8Array() };
  return findFacts(page, model, { reader: CREDULOUS as Reader, kb: EMPTY_KNOWLEDGE_BASE });
}

/** Those facts, as `subject: value`. */
export async function claimsOf(page: AnalysedPage, general = false): Promise<string[]> {
  return (await factsOf(page, general))
    .map(({ subject, value }) => {
      const shown = value.type === 'entity' ? value.label : valueKey(value).replace(/^time:\+(\d+).*/, '$1');
      return `${subject.label}: ${shown}`;
    })
    .sort();
}
