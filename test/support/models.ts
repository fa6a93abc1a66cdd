import { randomBytes } from 'node:crypto';
import type { EncoderFiles, ModelFiles, RoundReport } from '../../schemas/model.js';
import { hashOfEncoder } from '../../src/core/model/files.js';
import { blankSpec } from '../../src/core/model/profiles.js';

const ENCODER = { 'encoder.onnx': Buffer.from('an encoder that never runs') };

/** Files for tests that carry a model about, and never run it. */
export const modelFiles = (weights = randomBytes(100), encoder: EncoderFiles = ENCODER): ModelFiles => ({
  spec: {
    ...blankSpec('stream', hashOfEncoder(encoder)),
    properties: [
      {
        id: 'P1',
        label: 'P1',
        subject: ['person'],
        value: ['place'],
        singleValued: false,
        taught: [],
        roles: [],
      },
    ],
  },
  weights,
  encoder,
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
