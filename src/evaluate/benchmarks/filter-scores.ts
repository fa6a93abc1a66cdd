import type { TrialOutcome } from '../../../schemas/trial.js';
import { groupBy, mean, range } from '../../core/lists.js';
import type { Report } from '../benchmark.js';
import { auc, spread } from '../metrics.js';

/** A training label whose truth is known, though no model is told it. */
export interface VerifiedLabel {
  /** Its place among the training instances. One that has none could not be labelled at all. */
  index?: number;
  label: number;
  isRight: boolean;
}

/** A filter as a filter, over several runs. */
export function filterScores(
  runs: { labels: VerifiedLabel[]; outcome: TrialOutcome }[],
): Report['rows'][number] {
  const scores = runs.map(({ labels, outcome }) => {
    const isDropped = ({ index }: VerifiedLabel): boolean =>
      index === undefined || outcome.dropped[index] === true;
    const dropped = labels.filter(isDropped);
    const shares = [...groupBy(labels, ({ label }) => label).values()].map((same) =>
      mean(same.map((one) => Number(isDropped(one)))),
    );
    return [
      auc(
        labels.map(({ index = -1 }) => outcome.keep[index] ?? 0),
        labels.map(({ isRight }) => isRight),
      ),
      dropped.filter(({ isRight }) => !isRight).length / dropped.length,
      dropped.length / labels.length,
      Math.max(...shares),
    ];
  });
  const names = ['AUC', 'precision of drops', 'dropped', 'most of a class'];
  return Object.fromEntries(
    range(names.length).map((i) => [names[i], spread(scores.map((run) => run[i] ?? NaN))]),
  ) as Report['rows'][number];
}
