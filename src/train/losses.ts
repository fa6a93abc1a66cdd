import { sigmoid } from '../core/odds.js';
import type { RoleSlot } from '../extract/network/role-head.js';
import { UNREAD_ROLE } from '../encode/roles.js';
import { LEAST_READ } from '../extract/sentence-groups.js';
import { at } from '../core/lists.js';
import { baseLogit, type Example, type Examples, type Positive } from './examples.js';
import { roleKey } from './sightings.js';
import { UNLABELLED } from './targets.js';
import type { Target } from '../decode/fit-calibration.js';

/** What training asks of one output, which corrects the logit `base`. */
export interface Aim {
  base: number;
  target: number;
  weight: number;
}

const NO_AIM: Aim = { base: 0, target: 0, weight: 0 };
/** The weight that holds an output with no label near what the encoder says, so that a narrow stream bends nothing else. */
const HELD = 0.25;

function aimOf(base: number, { target, weight }: Target, reach = Infinity): Aim {
  return weight
    ? { base, target: sigmoid(base + (target ? reach : -reach)), weight }
    : { base, target: sigmoid(base), weight: HELD };
}

/** One for each of some properties. */
export function relationAims(examples: Examples, example: Example, rows: readonly number[]): Aim[] {
  const { positives, logits } = example;
  return rows.map((row) => {
    const positive = positives.find(({ property }) => property === row);
    if (!positive && (logits.get(row) ?? -Infinity) <= LEAST_READ) return NO_AIM;
    const judged = examples.relation(example, row);
    const reach = examples.targets.reach(
      example.page,
      example.pair.subject,
      at(examples.spec.properties, row).id,
      judged,
    );
    return aimOf(baseLogit(example, row), positive || !judged.target ? judged : UNLABELLED, reach);
  });
}

/** One for each of the model's roles, for one mention in a labelled group. */
export function roleAims(
  { spec, targets }: Examples,
  { example, label, property }: Positive,
  slot: RoleSlot,
): Aim[] {
  const { roles } = at(spec.properties, property);
  return spec.roles.map((role) => {
    if (!roles.includes(role.id) || !role.value.includes(at(example.page.things, slot.referent).kind))
      return NO_AIM;
    const base = example.roles.get(roleKey(label.property, role.id, slot.referent)) ?? UNREAD_ROLE;
    const place = { thing: slot.referent, sentence: slot.view.sentence, main: example.pair.main };
    const judged = targets.roleAt(example.page, label, role.id, place);
    return aimOf(base, judged, targets.reach(example.page, label.subject, label.property, judged));
  });
}
