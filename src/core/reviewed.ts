import type { LabelledPage, Triple } from '../../schemas/groups.js';

/** Those of which a reviewer has judged the triple itself, or a qualifier. */
export function reviewedTriples({ labels, rejected = [] }: LabelledPage): Triple[] {
  return [...labels.filter((label) => label.reviewed ?? label.rejectedQualifiers), ...rejected];
}

export const isReviewed = (page: LabelledPage): boolean => reviewedTriples(page).length > 0;
