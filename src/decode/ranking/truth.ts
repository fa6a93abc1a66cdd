/** How two samples of an unlabelled graph are ranked: the weight of each term of Singh et al.'s truth functions. */
export interface Truth {
  /** The negative loss against the model's own best assignment. */
  self: number;
  /** The model's score. */
  model: number;
  /** Σ pᵢcᵢ: the paper's λ. */
  constraints: number;
}

export const TRUTHS = {
  supervised: { self: 0, model: 0, constraints: 0 },
  self: { self: 1, model: 0, constraints: 0 },
  constraints: { self: 0, model: 0, constraints: 1 },
  'self+constraints': { self: 1, model: 0, constraints: 10 },
  'model+constraints': { self: 0, model: 1, constraints: 0.0001 },
} as const satisfies Record<string, Truth>;
