import { groupBy } from '../../core/lists.js';

/** What is known of a label before the extractor has read its sentence. */
export interface Provenance {
  /** The log-odds that the sentence states it, by a model that never learned from it. */
  reading?: number;
  /** What that model gives unrelated pairs at most, if it learned from other labels of the same source. */
  ceiling?: number;
  /** The sentence also mentions one of the fact's qualifiers. */
  corroborated?: boolean;
}

/** A distantly labelled main sentence, as the frozen extractor sees it. */
export interface MainState extends Provenance {
  property: number;
  /** The sentence's PCNN vector. */
  vector: Float32Array;
  /** Eq. 4: exp(−cross-entropy), which is the probability that the extractor gives the label. */
  reward: number;
}

/** Gives each label what `measure` makes of it among the labels of its property. */
export function withinProperties<Label extends { property: number }, Result>(
  labels: readonly Label[],
  measure: (same: Label[]) => Result[],
): Result[] {
  const results: Result[] = [];
  for (const same of groupBy(labels.entries(), ([, { property }]) => property).values()) {
    const measured = measure(same.map(([, label]) => label));
    same.forEach(([place], i) => (results[place] = measured[i]!));
  }
  return results;
}
