import type { FilterSample } from '../../schemas/filter-samples.js';
import type { ModelFiles, RoundReport } from '../../schemas/model.js';
import type { RoundSettings } from './settings.js';

export interface RoundRequest {
  /** Packed `GroupsMessage`s. */
  sample: Uint8Array[];
  /** The model to go on from, which is also the gate's baseline. */
  from: ModelFiles;
  /** Keep only its encoder and its transformer layers, as where no model serves yet. */
  afresh?: boolean;
  settings: RoundSettings;
}

export interface RoundOutcome {
  model: ModelFiles;
  report: RoundReport;
  samples: FilterSample[];
}

export interface Trainer {
  /** Gives nothing while the sample is too small to teach any property. */
  train(request: RoundRequest, onProgress: (share: number) => void): Promise<RoundOutcome | undefined>;
  close(): Promise<void>;
}
