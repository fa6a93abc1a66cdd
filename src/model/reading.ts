/** What the model makes of one candidate, for one property. Numbers index the page's `PageCandidates`. */
export interface Reading {
  candidate: number;
  property: string;
  confidence: number;
  /** The main sentence, then the supplementary ones that the agent selected. */
  selected: number[];
  /** In the order of `selected`, and of the text within a sentence. */
  roles: { role: string; sentence: number; referent: number; confidence: number }[];
}
