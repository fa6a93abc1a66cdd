import type { FilterSample } from '../../../schemas/filter-samples.js';
import type { ModelFiles, RoundReport } from '../../../schemas/model.js';
import type { TrialOutcome } from '../../../schemas/trial.js';
import type { Encoded, Parsed } from '../document.js';
import type { DecoderExample } from '../../decode/learn.js';
import type { Trial } from '../../evaluate/trial.js';
import type { RoundSettings } from '../../train/settings.js';

/** Runs a model away from the caller's event loop. If its process dies, that call throws and the next starts anew. */
export interface Reader {
  /** Weights that don't fit their spec, or a backend that isn't there, throw `UsageError`. */
  read(model: ModelFiles, page: Parsed): Promise<Encoded>;
  close(): Promise<void>;
}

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
  /** The model's decoder has yet to learn from these, which takes the knowledge base and no tensors. */
  decoderExamples: DecoderExample[];
  samples: FilterSample[];
}

export interface TrialRunner {
  /** Calls may overlap, and each then has a process of its own. */
  runTrial(trial: Trial, onProgress: (share: number) => void): Promise<TrialOutcome>;
}

export interface Trainer {
  /** Gives nothing while the sample is too small to teach any property. */
  train(request: RoundRequest, onProgress: (share: number) => void): Promise<RoundOutcome | undefined>;
  close(): Promise<void>;
}
