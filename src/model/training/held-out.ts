import type { LabelledPage } from '../../../schemas/groups.js';
import type { HeldOutScore, ModelSpec } from '../../../schemas/model.js';
import { decode, THRESHOLD } from '../../facts/decode.js';
import { valuesAgree } from '../../facts/agreement.js';
import { at, groupBy } from '../../lists.js';
import { sigmoid } from '../estimator/logistic.js';
import { hashText } from '../random.js';
import type { Reading } from '../reading.js';
import type { Targets } from './targets.js';

const HELD_OUT_ONE_IN = 10;

/** By subject, and for good: no round ever trains on a subject that another round is judged on. */
export function isHeldOut({ subject }: Pick<LabelledPage, 'subject'>): boolean {
  return hashText(subject) % HELD_OUT_ONE_IN === 0;
}

export interface ReadPage {
  page: LabelledPage;
  readings: Reading[];
}

class Tally {
  found = 0;
  right = 0;
  wanted = 0;
  recalled = 0;

  /** With nothing wanted and nothing found, there is nothing to be wrong about. */
  get f1(): number {
    if (!this.wanted && !this.found) return 1;
    const [precision, recall] = [this.right / (this.found || 1), this.recalled / (this.wanted || 1)];
    return (2 * precision * recall) / (precision + recall || 1);
  }
}

/** Scores decoded facts against distant labels. What is unlabelled is neither right nor wrong. */
export function scoreHeldOut(pages: readonly ReadPage[], spec: ModelSpec, targets: Targets): HeldOutScore {
  const [triples, qualifiers] = [new Tally(), new Tally()];
  for (const { page, readings } of pages) {
    const valueOf = (referent: number): LabelledPage['referents'][number]['value'] =>
      at(page.referents, referent).value;
    const findings = groupBy(decode(page, readings, spec.properties), ({ property }) => property);
    const labels = groupBy(page.labels, ({ property }) => property);
    for (const signature of spec.properties) {
      const found = findings.get(signature.id) ?? [];
      const wanted = [
        ...groupBy(labels.get(signature.id) ?? [], (label) => at(page.candidates, label.candidate).referent),
      ].map(([referent, same]) => ({ value: valueOf(referent), labels: same }));
      for (const { value, labels } of wanted) {
        const matches = found.filter((finding) => valuesAgree(finding.value, value));
        triples.wanted++;
        triples.recalled += Number(matches.length > 0);
        for (const [role, fillers] of groupBy(
          labels.flatMap(({ roles }) => roles),
          ({ role }) => role,
        )) {
          const given = matches.flatMap((match) =>
            match.qualifiers.filter(({ property }) => property === role),
          );
          qualifiers.wanted++;
          qualifiers.recalled += Number(
            given.some((q) => fillers.some(({ referent }) => valuesAgree(q.value, valueOf(referent)))),
          );
        }
      }
      for (const finding of found) {
        const referent = page.referents.findIndex(({ value }) => value === finding.value);
        const { target, weight } = targets.relation(page, referent, signature);
        if (!weight) continue;
        triples.found++;
        triples.right += target;
        const same = wanted
          .filter(({ value }) => valuesAgree(value, finding.value))
          .flatMap(({ labels }) => labels);
        for (const { property, value } of finding.qualifiers) {
          if (target && !same.some(({ statedRoles }) => statedRoles.includes(property))) continue;
          qualifiers.found++;
          qualifiers.right += Number(
            same.some(({ roles }) =>
              roles.some(({ role, referent }) => role === property && valuesAgree(value, valueOf(referent))),
            ),
          );
        }
      }
    }
  }
  return { triples: triples.f1, qualifiers: qualifiers.f1 };
}

/** From the smallest outwards, so that a tie keeps the model's own scores. */
const SHIFTS = [0, -0.5, 0.5, -1, 1, -1.5, -2, -2.5, -3, -3.5, -4];

function shifted(pages: readonly ReadPage[], { relation, role }: ModelSpec['calibration']): ReadPage[] {
  const shift = <T extends { confidence: number }>(scored: T, by: number): T => ({
    ...scored,
    confidence: sigmoid(Math.log(scored.confidence / (1 - scored.confidence)) + by),
  });
  return pages.map(({ page, readings }) => ({
    page,
    readings: readings
      .map((reading) => shift(reading, relation))
      .filter(({ confidence }) => confidence >= THRESHOLD)
      .map((reading) => ({ ...reading, roles: reading.roles.map((filler) => shift(filler, role)) })),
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
