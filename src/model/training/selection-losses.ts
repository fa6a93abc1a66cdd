import { at, sum } from '../../lists.js';
import { sigmoid } from '../estimator/logistic.js';
import type { Selection } from '../estimator/rollouts.js';
import { classify } from '../extractor/classifier.js';
import type { EncodedViews } from '../extractor/pcnn.js';
import { roleLogits, roleSlots } from '../extractor/role-head.js';
import type { Network } from '../tensors/network.js';
import type { Positive } from './examples.js';
import type { Targets } from './targets.js';

/** The cross-entropy charged for a qualifier whose sentence the agent left out. */
const MISSED_QUALIFIER = 3;

const binaryCrossEntropy = (logit: number, target: number): number =>
  -Math.log(sigmoid(target ? logit : -logit) + 1e-9);

/**
 * The extractor's loss on each selection: for the relation, for the roles, and for qualifiers left out. `positives`
 * has the label of each pool.
 */
export function selectionLosses(
  network: Network,
  encoded: EncodedViews,
  selections: readonly Selection[],
  positives: readonly Positive[],
  targets: Targets,
): number[] {
  const groups = selections.map(({ views }) => views);
  const labelled = selections.map(({ pool }) => at(positives, pool));
  const asked = labelled.map(({ property }) => [property]);
  const classified = classify(network, encoded, groups, asked);
  const logits = classified.logits.dataSync();
  const losses = labelled.map(({ label }, i) => {
    const reached = label.roles.filter((role) =>
      at(groups, i).some(({ sentence }) => sentence === role.sentence),
    );
    const missed =
      new Set(label.roles.map(({ role }) => role)).size - new Set(reached.map(({ role }) => role)).size;
    return binaryCrossEntropy(at(logits, i), 1) + MISSED_QUALIFIER * missed;
  });

  const slots = labelled.flatMap(({ property }, i) => roleSlots(at(groups, i), i, property));
  if (!slots.length || !network.spec.roles.length) return losses;
  roleLogits(network, encoded, classified, slots)
    .arraySync()
    .forEach((logits, i) => {
      const { group, view, referent } = at(slots, i);
      const { example, label } = at(labelled, group);
      losses[group]! += sum(
        targets
          .roles(example.page, label, view.sentence, referent)
          .map(({ target, weight }, role) => weight * binaryCrossEntropy(at(logits, role), target)),
      );
    });
  return losses;
}
