import type { Label, LabelledPage } from '../../schemas/groups.js';
import { at } from '../core/lists.js';
import type { Provenance } from './filter/labels.js';

export function provenanceOf({ things }: LabelledPage, label: Label, main: number): Provenance {
  return {
    corroborated: label.qualifiers.some(({ thing }) =>
      at(things, thing).mentions.some(({ sentence }) => sentence === main),
    ),
  };
}
