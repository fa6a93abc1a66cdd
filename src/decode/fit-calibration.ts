import type { Calibration } from '../../schemas/decoder.js';
import { best, sigmoid } from '../core/odds.js';
import { at, groupBy, range, sum } from '../core/lists.js';
import { calibrated, UNCALIBRATED } from './confidence.js';

/** What training asks of one output. A weight of zero leaves it unlabelled. */
export interface Target {
  target: 0 | 1;
  weight: number;
}

export interface Judged extends Target {
  logit: number;
  /** A person gave the label, who read the text. Any other is the knowledge base's. */
  isExact: boolean;
}

const steps = (from: number, by: number, count: number): number[] =>
  range(count).map((i) => Number((from + i * by).toFixed(2)));

const LINES = steps(0.5, 0.1, 11).flatMap((slope) => steps(-3, 0.25, 25).map((bias) => ({ slope, bias })));
/** How far from no change a line is expected to be. It takes some hundred labels to move it that far. */
const SPREAD = { slope: 0.1, bias: 0.25 };
/** The share of unstated claims that the knowledge base holds anyway, and the share of stated ones that it lacks. */
const NOISES = steps(0, 0.05, 9).flatMap((mentioned) =>
  steps(0, 0.05, 9).map((lacking) => ({ mentioned, lacking })),
);
/** A margin that a constraint made would outweigh all others. */
const MOST_LOGIT = 8;
const BIN = 0.5;

/**
 * The line that turns logits into the odds that the text states a claim. Platt's method would give the odds that the
 * knowledge base agrees, which neither fall to 0 nor rise to 1. So this fits that floor and that ceiling with the line,
 * and leaves them out of it.
 */
export function fitCalibration(judged: readonly Judged[]): Calibration {
  const binOf = ({ logit }: Judged): number =>
    BIN * Math.round(Math.max(-MOST_LOGIT, Math.min(MOST_LOGIT, logit)) / BIN);
  const bins = [...groupBy(judged, (one) => [binOf(one), one.target, one.isExact].join()).values()].map(
    (same) => ({
      ...at(same, 0),
      logit: binOf(at(same, 0)),
      weight: sum(same.map(({ weight }) => weight)),
    }),
  );
  const logPosterior = (line: Calibration): number => {
    const chances = bins.map(({ logit }) => sigmoid(calibrated(logit, line)));
    const likelihoods = NOISES.map(({ mentioned, lacking }) =>
      sum(
        bins.map(({ target, weight, isExact }, i) => {
          const stated = at(chances, i);
          const held = isExact ? stated : mentioned + (1 - mentioned - lacking) * stated;
          return weight * Math.log(target ? held : 1 - held);
        }),
      ),
    );
    return (
      Math.max(...likelihoods) - (((line.slope - 1) / SPREAD.slope) ** 2 + (line.bias / SPREAD.bias) ** 2) / 2
    );
  };
  return best(LINES, logPosterior) ?? UNCALIBRATED;
}
