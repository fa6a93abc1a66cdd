import type { ModelFiles, ModelSpec } from '../../schemas/model.js';
import type { LearningOutcome, TrialOutcome } from '../../schemas/trial.js';
import type { Provenance } from '../train/filter/labels.js';
import type { FilterSettings } from '../train/filter/noise-filter.js';
import type { AgentVariant } from '../extract/supplementary-agent.js';
import type { LearningTrial } from './learning/rounds.js';
import type { WordedGroup } from './worded.js';

/** A group of sentences with one label, out of a benchmark's classes. */
export interface Instance extends Provenance {
  label: number;
  /** Where a value may be any of several mentions, a group for each. The extractor picks the one that fits the label. */
  choices: WordedGroup[];
  /** Its label is sure, and no filter judges it. */
  trusted?: boolean;
}

export type Architecture = 're' | 'lstm-cnn' | 'attention';

export interface TrialSettings extends FilterSettings {
  profile: ModelSpec['profile'];
  architecture: Architecture;
  /** With an agent, it selects among a group's supplementary sentences. With none, the group is read whole. */
  agent?: AgentVariant;
  epochs: number;
  seed: number;
}

/** One model, trained and tested. It is plain data, so that it can be sent to a process and named by its hash. */
export interface Trial {
  classes: number;
  train: Instance[];
  test: Instance[];
  settings: TrialSettings;
  /** Whose encoder and transformer layers read the sentences, in a profile that has no BiLSTM. */
  from?: ModelFiles;
}

export type RunTrial = (name: string, trial: Trial) => Promise<TrialOutcome>;

export interface TrialRunner {
  /** Calls may overlap, and each then has a process of its own. */
  runTrial(trial: Trial, onProgress: (share: number) => void): Promise<TrialOutcome>;
  runRounds(trial: LearningTrial, onProgress: (share: number) => void): Promise<LearningOutcome>;
}
