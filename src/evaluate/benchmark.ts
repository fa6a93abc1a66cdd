import type { ModelSpec } from '../../schemas/model.js';
import type { Summary } from './metrics.js';
import type { RunTrial } from './trial.js';

/** What every benchmark is given beside its data. */
export interface Evaluation {
  run: RunTrial;
  profile: ModelSpec['profile'];
  seeds: number[];
  epochs?: number;
  /** Use only this many instances, drawn by a fixed hash. */
  limit?: number;
  /** Score a development split and never the test split, as tuning must. */
  dev: boolean;
}

export interface Report {
  /** What the table shows, and how it was made. */
  caption: string;
  rows: Record<string, string | number | Summary | undefined>[];
}
