import type { HeldOutScore, ModelSpec } from '../../../schemas/model.js';
import { at, range, sum } from '../../lists.js';
import { sigmoid } from '../estimator/logistic.js';
import { scoreHeldOut, type ReadPage } from './held-out.js';
import type { Targets } from './targets.js';

const SHIFTS = range(13).map((i) => i / 2 - 3);
/** The noise in a held-out F1, and how far from none a shift is expected to be. */
const [F1_NOISE, SHIFT_SPREAD] = [0.01, 1];

/** F1 is flat around its peak, so the very best shift is mostly luck. This is the mean of those that do about as well. */
function likeliestShift(scoreOf: (shift: number) => number): number {
  const beliefs = SHIFTS.map((shift) =>
    Math.exp(scoreOf(shift) / F1_NOISE - (shift / SHIFT_SPREAD) ** 2 / 2),
  );
  return Math.round((100 * sum(SHIFTS.map((shift, i) => shift * at(beliefs, i)))) / sum(beliefs)) / 100;
}

/** The pages as a model with this calibration would read them. */
export function shifted(
  pages: readonly ReadPage[],
  { relation, role }: ModelSpec['calibration'],
): ReadPage[] {
  const shift = <T extends { confidence: number }>(scored: T, by: number): T => ({
    ...scored,
    confidence: sigmoid(Math.log(scored.confidence / (1 - scored.confidence)) + by),
  });
  return pages.map(({ page, readings }) => ({
    page,
    readings: readings.map((reading) => ({
      ...shift(reading, relation),
      roles: reading.roles.map((filler) => shift(filler, role)),
    })),
  }));
}

/** Training oversamples positives, so raw scores run high. This finds the shifts of best held-out F1. */
export function calibrate(
  pages: readonly ReadPage[],
  spec: ModelSpec,
  targets: Targets,
): ModelSpec['calibration'] {
  const scoreAt = (relation: number, role: number): HeldOutScore =>
    scoreHeldOut(shifted(pages, { relation, role }), spec, targets);
  const relation = likeliestShift((shift) => scoreAt(shift, 0).triples);
  return { relation, role: likeliestShift((shift) => scoreAt(relation, shift).qualifiers) };
}
