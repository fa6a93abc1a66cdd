import type { ModelSpec } from '../../schemas/model.js';
import type { TrialOutcome } from '../../schemas/trial.js';
import type { Provenance } from '../model/estimator/labels.js';
import type { FilterSettings } from '../model/estimator/noise-filter.js';
import type { AgentVariant } from '../model/estimator/supplementary-agent.js';
import type { Group } from '../model/extractor/classifier.js';

/** A group of sentences with one label, out of a benchmark's classes. */
export interface Instance extends Provenance {
  label: number;
  /** Where a value may be any of several mentions, a group for each. The extractor picks the one that fits the label. */
  choices: Group[];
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
}

export type RunTrial = (name: string, trial: Trial) => Promise<TrialOutcome>;
