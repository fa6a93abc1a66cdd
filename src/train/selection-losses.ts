import { best, sigmoid } from '../core/odds.js';
import { classify } from '../extract/network/classifier.js';
import type { EncodedViews } from '../extract/network/pcnn.js';
import { roleLogits, roleSlots } from '../extract/network/role-head.js';
import { UNREAD_ROLE } from '../encode/roles.js';
import type { Network } from '../extract/tensors/network.js';
import { at, groupBy, sum } from '../core/lists.js';
import { baseLogit, type Examples, type Positive } from './examples.js';
import type { Selection } from './filter/rollouts.js';
import { roleAims, type Aim } from './losses.js';
import { roleKey } from './sightings.js';

function crossEntropy({ base, target, weight }: Aim, correction: number): number {
  const chance = sigmoid(base + correction);
  return -weight * (target * Math.log(chance + 1e-9) + (1 - target) * Math.log(1 - chance + 1e-9));
}

/** What the extractor made of one role of one mention. */
interface Outcome {
  role: string;
  aim: Aim;
  correction: number;
}

/**
 * A labelled role costs what its best mention does, or what the encoder's logit does if none was selected. Any other
 * output costs only the harm that its correction did. So a sentence costs nothing for being read, or the agent would
 * learn to select none before the extractor had learned to use any.
 */
export function roleLoss({ example, label }: Positive, outcomes: readonly Outcome[]): number {
  const labelled = [...groupBy(label.qualifiers, ({ role }) => role)].map(([role, same]) => {
    const read = outcomes.filter((one) => one.role === role && one.aim.target === 1);
    const unread = same.map(
      ({ thing }) => example.roles.get(roleKey(label.property, role, thing)) ?? UNREAD_ROLE,
    );
    const logits = read.length ? read.map(({ aim, correction }) => aim.base + correction) : unread;
    return crossEntropy({ base: best(logits, (logit) => logit)!, target: 1, weight: 1 }, 0);
  });
  const harms = outcomes.map(({ aim, correction }) =>
    aim.target === 1 ? 0 : Math.max(0, crossEntropy(aim, correction) - crossEntropy(aim, 0)),
  );
  return sum(labelled) + sum(harms);
}

/**
 * The extractor's loss on each selection: for the relation, for the roles, and for qualifiers left out. `positives`
 * has the label of each pool.
 */
export function selectionLosses(
  network: Network,
  encoded: EncodedViews,
  selections: readonly Selection[],
  positives: readonly Positive[],
  examples: Examples,
): number[] {
  const groups = selections.map(({ views }) => views);
  const labelled = selections.map(({ pool }) => at(positives, pool));
  const classified = classify(
    network,
    encoded,
    groups,
    labelled.map(({ property }) => [property]),
  );
  const corrections = classified.logits.dataSync();

  const { roles } = network.spec;
  const slots = roles.length
    ? labelled.flatMap(({ property }, i) => roleSlots(at(groups, i), i, property))
    : [];
  const ofSlots = slots.length ? roleLogits(network, encoded, classified, slots).arraySync() : [];
  const byGroup = groupBy(slots.entries(), ([, { group }]) => group);
  return labelled.map((positive, group) => {
    const outcomes = (byGroup.get(group) ?? []).flatMap(([number, slot]) =>
      roleAims(examples, positive, slot).map((aim, column) => ({
        role: at(roles, column).id,
        aim,
        correction: at(at(ofSlots, number), column),
      })),
    );
    const relation = { base: baseLogit(positive.example, positive.property), target: 1, weight: 1 };
    return crossEntropy(relation, at(corrections, group)) + roleLoss(positive, outcomes);
  });
}
