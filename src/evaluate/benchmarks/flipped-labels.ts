import type { FilterName } from '../../../schemas/model.js';
import type { TrialOutcome } from '../../../schemas/trial.js';
import { at, mean } from '../../core/lists.js';
import { Random } from '../../core/random.js';
import type { Evaluation, Report } from '../benchmark.js';
import { argmax, macroF1, spread } from '../metrics.js';
import { limited, split } from '../sampling.js';
import type { Instance } from '../trial.js';
import { COMPARED, isLearned, settingsFor } from './compared-filters.js';
import type { SubjectInstance } from './fewrel.js';
import { filterScores, type VerifiedLabel } from './filter-scores.js';

const percent = (share: number): string => `${Number((100 * share).toPrecision(12))}%`;

const FLIPPED_SHARES = [0.1, 0.2, 0.4];
const EPOCHS = 4;
/** Above the highest share that is flipped, so that it only guards against losing a class. */
const SDE_CAP = 0.6;

/** Gives exactly `share` of the instances another class, each as likely as the next. */
export function flipLabels(
  instances: readonly Instance[],
  classes: number,
  share: number,
  seed: number,
): Instance[] {
  const random = new Random(seed);
  const chosen = new Set(random.shuffled(instances).slice(0, Math.round(share * instances.length)));
  return instances.map((instance) =>
    chosen.has(instance)
      ? { ...instance, label: (instance.label + 1 + Math.floor(random.next() * (classes - 1))) % classes }
      : instance,
  );
}

/** The filters on labels of which a known share is wrong. */
export async function evaluateFlippedLabels(
  all: SubjectInstance[],
  evaluation: Evaluation,
  shares = FLIPPED_SHARES,
): Promise<Report> {
  const { run, profile, seeds, epochs = EPOCHS, limit, dev } = evaluation;
  const classes = new Set(all.map(({ label }) => label)).size;
  const { train: clean, test } = split(limited(all, limit), ({ subject }) => subject, dev);
  const runs = (
    share: number,
    filter: FilterName,
  ): Promise<{ labels: VerifiedLabel[]; outcome: TrialOutcome; f1: number }[]> =>
    Promise.all(
      seeds.map(async (seed) => {
        const train = flipLabels(clean, classes, share, seed);
        const settings = settingsFor(filter, { wrongShare: share, cap: SDE_CAP }, { profile, epochs, seed });
        const outcome = await run(`${percent(share)} flipped, filter ${filter}, seed ${seed}`, {
          classes,
          train,
          test,
          settings,
        });
        const labels = train.map(({ label }, index) => ({
          index,
          label,
          isRight: label === at(clean, index).label,
        }));
        return {
          labels,
          outcome,
          f1: macroF1(
            outcome.probabilities.map(argmax),
            test.map(({ label }) => label),
          ),
        };
      }),
    );

  const cells = [0, ...shares].flatMap((share) =>
    COMPARED.filter((filter) => share || filter === 'none' || isLearned(filter)).map(async (filter) => ({
      share,
      filter,
      results: await runs(share, filter),
    })),
  );
  const table = await Promise.all(cells);
  const unfiltered = (share: number): number =>
    mean(
      table.find((cell) => cell.share === share && cell.filter === 'none')?.results.map(({ f1 }) => f1) ?? [],
    );
  return {
    caption:
      `${clean.length} training labels of ${classes} classes, and ${test.length} test sentences on other subjects, after ${epochs} epochs. ` +
      'Random and small-loss dropping are told the share that was flipped, and the SDE is not. F1 is the macro average ' +
      'in percent, and "won back" is the share of the F1 that the noise cost.',
    rows: table.map(({ share, filter, results }) => ({
      flipped: percent(share),
      filter,
      ...filterScores(results),
      F1: spread(
        results.map(({ f1 }) => f1),
        100,
      ),
      'won back':
        share && filter !== 'none'
          ? spread(results.map(({ f1 }) => (f1 - unfiltered(share)) / (unfiltered(0) - unfiltered(share))))
          : undefined,
    })),
  };
}
