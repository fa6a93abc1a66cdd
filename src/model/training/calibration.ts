import type { HeldOutScore, ModelSpec } from '../../../schemas/model.js';
import { sigmoid } from '../estimator/logistic.js';
import { scoreHeldOut, type ReadPage } from './held-out.js';
import type { Targets } from './targets.js';

/** From the smallest outwards, so that a tie keeps the model's own scores. */
const SHIFTS = [0, ...[0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3].flatMap((size) => [-size, size])];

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
  const best = (scoreOf: (shift: number) => number): number =>
    SHIFTS.map((shift) => ({ shift, score: scoreOf(shift) })).reduce((a, b) => (b.score > a.score ? b : a))
      .shift;
  const scoreAt = (relation: number, role: number): HeldOutScore =>
    scoreHeldOut(shifted(pages, { relation, role }), spec, targets);
  const relation = best((shift) => scoreAt(shift, 0).triples);
  return { relation, role: best((shift) => scoreAt(relation, shift).qualifiers) };
}
