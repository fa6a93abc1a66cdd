import { randomBytes } from 'node:crypto';
import type { ModelFiles, RoundReport } from '../../schemas/model.js';
import { specOf } from './readings.js';

/** Files for tests that carry a model about, and never run it. */
export const modelFiles = (weights = randomBytes(100)): ModelFiles => ({
  spec: specOf({ method: 'samplerank' }),
  weights,
});

export const roundReport = (promoted: boolean): RoundReport => ({
  pages: 5,
  heldOutPages: 1,
  steps: 6,
  seconds: 1,
  losses: [1],
  filter: [{ property: 'P19', seen: 10, dropped: 2 }],
  alpha: 0.5,
  beta: 0.5,
  score: { triples: 1, qualifiers: 1 },
  promoted,
});
