import type { Label, LabelledPage } from '../../schemas/groups.js';
import { valueKey } from '../core/identity.js';
import { at } from '../core/lists.js';
import type { Provenance } from './filter/labels.js';

export function provenanceOf({ things }: LabelledPage, label: Label, main: number): Provenance {
  const [subject, value] = [at(things, label.subject).value, at(things, label.value).value];
  return {
    fact: value.type === 'entity' ? { subject: valueKey(subject), value: value.id } : undefined,
    corroborated: label.qualifiers.some(({ thing }) =>
      at(things, thing).mentions.some(({ sentence }) => sentence === main),
    ),
  };
}
