import type { Calibration } from '../../schemas/decoder.js';
import { sigmoid } from '../core/odds.js';

export const UNCALIBRATED: Calibration = { slope: 1, bias: 0 };

export function calibrated(logit: number, { slope, bias }: Calibration = UNCALIBRATED): number {
  return slope * logit + bias;
}

/** As it is written: a chance, to three places. */
export function confidenceOf(logit: number): number {
  return Math.round(sigmoid(logit) * 1000) / 1000;
}
