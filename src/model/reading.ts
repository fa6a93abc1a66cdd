/** A reading's two sources, in log-odds and before calibration. */
export interface Scores {
  screen: number;
  /** Absent for a mention in a sentence that the extractor did not read. */
  extractor?: number;
}

/** What the model makes of one candidate, for one property. Numbers index the page's `PageCandidates`. */
export interface Reading {
  candidate: number;
  property: string;
  confidence: number;
  scores: Scores;
  /** The main sentence, then those that the agent selected or the screen found a qualifier in. */
  selected: number[];
  /** In the page's order. */
  roles: { role: string; sentence: number; referent: number; confidence: number; scores: Scores }[];
}
