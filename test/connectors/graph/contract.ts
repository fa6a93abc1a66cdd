import { afterAll, beforeAll, beforeEach } from 'vitest';
import type { Graph } from '../../../src/core/ports/graph.js';
import { batchesContract } from './batches.contract.js';
import { browsingContract } from './browsing.contract.js';
import { convergenceContract } from './convergence.contract.js';
import { cookbookContract } from './cookbook.contract.js';
import { erasureContract } from './erasure.contract.js';
import { joinsContract } from './joins.contract.js';
import { modelContract } from './model.contract.js';
import { queryContract } from './query.contract.js';
import { searchContract } from './search.contract.js';
import { suppressionContract } from './suppression.contract.js';
import { verdictsContract } from './verdicts.contract.js';
import { writingContract } from './writing.contract.js';

/** A store under test. `empty` leaves `graph` open and without pages. */
export interface Subject {
  graph: Graph;
  empty(): Promise<void>;
}

export function graphContract(open: () => Promise<Graph>, emptied: (graph: Graph) => Promise<Graph>): void {
  const subject = {
    empty: async () => {
      subject.graph = await emptied(subject.graph);
    },
  } as Subject;
  beforeAll(async () => {
    subject.graph = await open();
  });
  beforeEach(() => subject.empty());
  afterAll(() => subject.graph.close());

  writingContract(subject);
  batchesContract(subject);
  suppressionContract(subject);
  erasureContract(subject);
  verdictsContract(subject);
  modelContract(subject);
  queryContract(subject);
  browsingContract(subject);
  searchContract(subject);
  cookbookContract(subject);
  joinsContract(subject);
  convergenceContract(subject);
}
