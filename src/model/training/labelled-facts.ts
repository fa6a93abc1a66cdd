import type { Label, LabelledPage } from '../../../schemas/groups.js';
import type { Qualifier, Value } from '../../../schemas/value.js';
import { valuesAgree } from '../../facts/agreement.js';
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

/** A labelled value of one property, with the qualifiers that its page mentions. */
interface Wanted {
  value: Value;
  qualifiers: Qualifier[];
  statedRoles: string[];
}

export function wantedOn(page: LabelledPage, id: string): Wanted[] {
  const labels = page.labels.filter(({ property }) => property === id);
  return labelledFacts({ ...page, labels }).map(({ referent, labels: same }) => ({
    value: at(page.referents, referent).value,
    qualifiers: same
      .flatMap(({ fillers }) => fillers)
      .map(({ role, referent }) => ({ property: role, value: at(page.referents, referent).value })),
    statedRoles: same.flatMap(({ statedRoles }) => statedRoles),
  }));
}

export function hasQualifier(
  facts: readonly { qualifiers: readonly Qualifier[] }[],
  { property, value }: Qualifier,
): boolean {
  return facts.some(({ qualifiers }) =>
    qualifiers.some((q) => q.property === property && valuesAgree(q.value, value)),
  );
}
