import type { Label, LabelledPage } from '../../../schemas/groups.js';
import { at } from '../../lists.js';
import type { Provenance } from '../estimator/labels.js';

export function provenanceOf(page: LabelledPage, label: Label): Provenance {
  const { referent, main } = at(page.candidates, label.candidate);
  const { value } = at(page.referents, referent);
  return {
    fact: value.type === 'entity' ? { subject: page.subject, value: value.id } : undefined,
    corroborated: label.roles.some(({ sentence }) => sentence === main),
  };
}
