import type { ModelFiles } from '../../schemas/model.js';
import { valueKey } from '../../src/facts/identity.js';
import { findFacts, type AnalysedPage } from '../../src/pipeline/page-steps.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/ports/knowledge-base.js';
import type { Reader } from '../../src/ports/tensors.js';
import { specOf } from './readings.js';

const MODEL = { spec: specOf({ method: 'independent' }) } as ModelFiles;

const CREDULOUS: Pick<Reader, 'read'> = {
  read: async (_, { candidates }) =>
    candidates.map(({ main }, candidate) => ({
      candidate,
      property: 'P1',
      confidence: 1,
      selected: [main],
      roles: [],
    })),
};

/** The facts of a model that believes every candidate: no real model can find any other. */
export function factsOf(page: AnalysedPage) {
  return findFacts(page, MODEL, { reader: CREDULOUS as Reader, kb: EMPTY_KNOWLEDGE_BASE });
}

/** Those facts, as `subject: value`. */
export async function claimsOf(page: AnalysedPage): Promise<string[]> {
  return (await factsOf(page))
    .map(({ subject, value }) => {
      const shown = value.type === 'entity' ? value.label : valueKey(value).replace(/^time:\+(\d+).*/, '$1');
      return `${subject.label}: ${shown}`;
    })
    .sort();
}
