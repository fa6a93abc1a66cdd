import { at, groupBy, mean, range, sum } from '../core/lists.js';
import { Random } from '../core/random.js';

export function argmax(values: readonly number[]): number {
  return values.indexOf(Math.max(...values));
}

export function accuracy<Label>(predicted: readonly Label[], wanted: readonly Label[]): number {
  return mean(wanted.map((label, i) => Number(predicted[i] === label)));
}

/** The mean F1 of the classes that are wanted. */
export function macroF1(predicted: readonly number[], wanted: readonly number[]): number {
  return mean(
    [...new Set(wanted)].map((label) => {
      const count = (labels: readonly number[]): number => labels.filter((other) => other === label).length;
      const right = wanted.filter((other, i) => other === label && predicted[i] === label).length;
      return (2 * right) / (count(predicted) + count(wanted));
    }),
  );
}

/** The chance that a right label scores above a wrong one, with a tie as a half. NaN unless there are both. */
export function auc(scores: readonly number[], isRight: readonly boolean[]): number {
  const ties = [...groupBy(range(scores.length), (i) => at(scores, i))].sort(([a], [b]) => a - b);
  let [wrongBelow, wins] = [0, 0];
  for (const [, tied] of ties) {
    const right = tied.filter((i) => isRight[i]).length;
    wins += right * (wrongBelow + (tied.length - right) / 2);
    wrongBelow += tied.length - right;
  }
  return wins / (wrongBelow * (scores.length - wrongBelow));
}

/** A figure over several seeds or folds. */
export interface Summary {
  mean: number;
  /** The sample standard deviation. One run has none. */
  sd?: number;
  /** Each run's figure, in the order of the seeds or folds. */
  runs?: number[];
}

/** Undefined where the figure does not exist, such as the precision of dropping nothing. */
export function spread(values: readonly number[], scale = 1): Summary | undefined {
  if (!values.length || !values.every(Number.isFinite)) return undefined;
  const centre = mean(values);
  const sd = Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
  return {
    mean: scale * centre,
    ...(values.length > 1 && { sd: scale * sd, runs: values.map((value) => scale * value) }),
  };
}

const RESAMPLES = 1000;

/** The paired bootstrap's 95% interval for how much `score` gives `a` over `b`, which have an entry for each page. */
export function pairedInterval<T>(
  a: readonly T[],
  b: readonly T[],
  score: (pages: T[]) => number,
): [number, number] {
  const [random, pages] = [new Random(0), range(a.length)];
  const differences = Float64Array.from(range(RESAMPLES), () => {
    const drawn = pages.map(() => random.pick(pages));
    return score(drawn.map((page) => at(a, page))) - score(drawn.map((page) => at(b, page)));
  }).sort();
  return [at(differences, 0.025 * RESAMPLES), at(differences, 0.975 * RESAMPLES - 1)];
}
