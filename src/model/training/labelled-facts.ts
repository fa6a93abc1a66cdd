import type { Label, LabelledPage } from '../../../schemas/groups.js';
import { at, groupBy } from '../../lists.js';

/** The labels of one pair, for one property. */
export interface LabelledFact {
  referent: number;
  property: string;
  labels: Label[];
}

export function labelledFacts({ labels, candidates }: LabelledPage): LabelledFact[] {
  const referentOf = ({ candidate }: Label): number => at(candidates, candidate).referent;
  return [...groupBy(labels, (label) => `${label.property} ${referentOf(label)}`).values()].map((same) => ({
    referent: referentOf(at(same, 0)),
    property: at(same, 0).property,
    labels: same,
  }));
}
