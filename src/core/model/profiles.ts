import type { ModelSpec } from '../../../schemas/model.js';

/** Where dropout may act: on a sentence's input, on its states, on the vectors made from those, and before the output. */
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

const WORD_ROWS = 2 ** 16;

export const PROFILES: Record<ModelSpec['profile'], Profile> = {
  stream: {
    sizes: { hidden: 64, filters: 48, window: 3, heads: 2 },
    dropout: { words: 0.1, states: 0, features: 0.15, output: 0 },
    rates: { dense: 0.002, tables: 0.1, decay: 0.1 },
    batch: 32,
    pretrainsWords: false,
  },
  paper: {
    sizes: {
      words: { rows: WORD_ROWS, width: 200 },
      position: 25,
      hidden: 252,
      filters: 132,
      window: 5,
      heads: 6,
    },
    dropout: { words: 0, states: 0.5, features: 0, output: 0.5 },
    rates: { dense: 0.001, tables: 0.4, decay: 0.1 },
    batch: 128,
    pretrainsWords: true,
  },
  small: {
    sizes: { words: { rows: WORD_ROWS, width: 48 }, hidden: 64, filters: 48, window: 3, heads: 2 },
    dropout: { words: 0.15, states: 0.15, features: 0.15, output: 0 },
    rates: { dense: 0.007, tables: 0.25, decay: 0.02 },
    batch: 64,
    pretrainsWords: false,
  },
};

const AS_READ = { slope: 1, bias: 0 };

/** The spec of a model that knows no property yet. `encoder` is its encoder's hash. */
export function blankSpec(profile: ModelSpec['profile'], encoder: string): ModelSpec {
  return {
    v: 2,
    encoder,
    profile,
    sizes: PROFILES[profile].sizes,
    properties: [],
    roles: [],
    calibration: { facts: AS_READ, qualifiers: AS_READ },
    decoder: { method: 'samplerank', constraints: [] },
  };
}
