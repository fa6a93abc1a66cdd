import type { DecoderChoice } from '../../schemas/decoder.js';
import type { ModelSpec } from '../../schemas/model.js';
import type { AgentVariant } from '../extract/supplementary-agent.js';
import type { FilterSettings } from './filter/noise-filter.js';

export interface RoundSettings extends FilterSettings {
  seed: number;
  /** The extractor's step budget. */
  steps: number;
  /** In minutes. Without it, a round is the same however long it takes. */
  roundBudget?: number;
  /** That of a first model. Later ones keep the serving model's. */
  profile: ModelSpec['profile'];
  decoder?: DecoderChoice;
  /** Only an evaluation sets it. */
  supplementary?: AgentVariant;
}
