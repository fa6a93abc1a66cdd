export interface RoundSettings {
  seed: number;
  /** The extractor's step budget. */
  steps: number;
  /** The most that the noise filter may drop of any one property's labels. */
  maxDropShare: number;
}
