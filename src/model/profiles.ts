import type { ModelSpec, WordSource } from '../../schemas/model.js';
import { ENCODER_WIDTH } from './encoded-page.js';

/** Where dropout may act: on embeddings, on the BiLSTM's states, on the vectors made from those, and before the output. */
export type DropoutSite = 'words' | 'states' | 'features' | 'output';

export interface Profile {
  sizes: ModelSpec['sizes'];
  dropout: Record<DropoutSite, number>;
  /** Learning rates, and Adam's decoupled weight decay. */
  rates: { dense: number; tables: number; decay: number };
  /** Groups in a step, where a benchmark's are drawn evenly. */
  batch: number;
  pretrainsWords: boolean;
}

const FEATURE_ROWS = 2 ** 16;
const SCREEN = { screen: 48, pairRows: 2 ** 17, roleRows: 2 ** 16 };

export const PROFILES: Record<ModelSpec['profile'], Profile> = {
  stream: {
    sizes: {
      featureRows: FEATURE_ROWS,
      embedding: 48,
      hidden: 64,
      filters: 48,
      window: 3,
      heads: 2,
      ...SCREEN,
    },
    dropout: { words: 0.15, states: 0.15, features: 0.15, output: 0 },
    rates: { dense: 0.007, tables: 0.25, decay: 0.02 },
    batch: 64,
    pretrainsWords: false,
  },
  paper: {
    sizes: {
      featureRows: FEATURE_ROWS,
      embedding: 200,
      position: 25,
      hidden: 252,
      filters: 132,
      window: 5,
      heads: 6,
      ...SCREEN,
    },
    dropout: { words: 0, states: 0.5, features: 0, output: 0.5 },
    rates: { dense: 0.001, tables: 0.4, decay: 0.1 },
    batch: 128,
    pretrainsWords: true,
  },
};

/** The spec of a model that knows no property yet. */
export function blankSpec(profile: ModelSpec['profile'], words: WordSource = 'clusters'): ModelSpec {
  return {
    v: 1,
    profile,
    sizes: { ...PROFILES[profile].sizes, ...(words === 'minilm' && { encoder: ENCODER_WIDTH }) },
    knowsWords: words !== 'none',
    properties: [],
    roles: [],
    calibration: { relation: 0, role: 0 },
    decoder: { method: 'samplerank', constraints: [] },
    general: false,
  };
}
