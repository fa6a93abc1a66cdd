import type { Calibration } from '../../schemas/model.js';
import { sigmoid } from '../model/estimator/logistic.js';
import type { Target } from '../model/training/targets.js';

export const UNCALIBRATED: Calibration = { slope: 1, bias: 0 };

/** A margin that a constraint made would outweigh all others. */
const MOST_LOG_ODDS = 8;
/** How many labels it takes to outweigh `UNCALIBRATED`. */
const PRIOR = 2;
const NEWTON_STEPS = 20;

const clipped = (logOdds: number): number => Math.max(-MOST_LOG_ODDS, Math.min(MOST_LOG_ODDS, logOdds));

export function confidenceOf(logOdds: number, { slope, bias }: Calibration): number {
  return sigmoid(slope * clipped(logOdds) + bias);
}

/** Platt scaling: the line in log-odds under which these labels are likeliest. */
export function fitCalibration(judged: readonly (Target & { logOdds: number })[]): Calibration {
  // From a flat line, where the loss is most curved, Newton's steps do not overshoot.
  let [slope, bias] = [0, 0];
  for (let step = 0; step < NEWTON_STEPS; step++) {
    let [bySlope, byBias] = [PRIOR * (slope - UNCALIBRATED.slope), PRIOR * (bias - UNCALIBRATED.bias)];
    let [xx, x1, ones] = [PRIOR, 0, PRIOR];
    for (const { logOdds, target, weight } of judged) {
      const [x, chance] = [clipped(logOdds), confidenceOf(logOdds, { slope, bias })];
      const [error, curve] = [weight * (chance - target), weight * chance * (1 - chance)];
      [bySlope, byBias] = [bySlope + error * x, byBias + error];
      [xx, x1, ones] = [xx + curve * x * x, x1 + curve * x, ones + curve];
    }
    const determinant = xx * ones - x1 * x1;
    slope -= (ones * bySlope - x1 * byBias) / determinant;
    bias -= (xx * byBias - x1 * bySlope) / determinant;
  }
  return { slope: Math.max(0, slope), bias };
}
