import type { ModelSpec } from '../../schemas/model.js';
import type { AgentVariant } from '../extract/supplementary-agent.js';
import type { FilterSettings } from './filter/noise-filter.js';

export interface RoundSettings extends FilterSettings {
  seed: number;
  /** The extractor's step budget. */
  steps: number;
  /** That of a first model. Later ones keep the serving model's. */
  profile: ModelSpec['profile'];
  /** Only an evaluation sets it. */
  supplementary?: AgentVariant;
}
