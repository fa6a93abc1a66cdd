import type { LabelledPage } from '../../../schemas/groups.js';
import type { HeldOutScore, ModelSpec } from '../../../schemas/model.js';
import { constraintsOf } from '../../constraints/rules.js';
import { decode } from '../../decoding/decode.js';
import { hypothesesOf } from '../../decoding/hypotheses.js';
import { valuesAgree } from '../../facts/agreement.js';
import { groupBy } from '../../lists.js';
import { hashText } from '../../random.js';
import type { Reading } from '../reading.js';
import { hasQualifier, wantedOn } from './labelled-facts.js';
import { FAINT_NEGATIVE, type Targets } from './targets.js';

const HELD_OUT_ONE_IN = 10;

/** By subject, and for good: no round ever trains on a subject that another round is judged on. */
export function isHeldOut({ subject }: Pick<LabelledPage, 'subject'>): boolean {
  return hashText(subject) % HELD_OUT_ONE_IN === 0;
}

export interface ReadPage {
  page: LabelledPage;
  readings: Reading[];
}

class F1 {
  readonly #counts = { found: 0, right: 0, wanted: 0, recalled: 0 };

  found(right: boolean): void {
    this.#counts.found++;
    this.#counts.right += Number(right);
  }

  wanted(recalled: boolean): void {
    this.#counts.wanted++;
    this.#counts.recalled += Number(recalled);
  }

  /** With nothing wanted and nothing found, there is nothing to be wrong about. */
  get value(): number {
    const { found, right, wanted, recalled } = this.#counts;
    if (!wanted && !found) return 1;
    const [precision, recall] = [right / (found || 1), recalled / (wanted || 1)];
    return (2 * precision * recall) / (precision + recall || 1);
  }
}

/**
 * Scores decoded facts against distant labels. What is unlabelled is neither right nor wrong. It decodes greedily,
 * since the joint decoder learns from these very pages.
 */
export function scoreHeldOut(pages: readonly ReadPage[], spec: ModelSpec, targets: Targets): HeldOutScore {
  const [triples, qualifiers] = [new F1(), new F1()];
  const constraints = constraintsOf(spec);
  for (const { page, readings } of pages) {
    const rules = {
      subject: { id: page.subject, types: page.subjectTypes },
      constraints,
      hierarchy: new Map(),
    };
    const decoded = decode(page, hypothesesOf(page, readings), rules, { ...spec.decoder, method: 'greedy' });
    const findings = groupBy(decoded.findings, ({ property }) => property);
    for (const signature of spec.properties) {
      const [found, wanted] = [findings.get(signature.id) ?? [], wantedOn(page, signature.id)];
      for (const fact of wanted) {
        const matches = found.filter(({ value }) => valuesAgree(value, fact.value));
        triples.wanted(matches.length > 0);
        for (const fillers of groupBy(fact.qualifiers, ({ property }) => property).values()) {
          qualifiers.wanted(fillers.some((filler) => hasQualifier(matches, filler)));
        }
      }
      for (const fact of found) {
        const referent = page.referents.findIndex(({ value }) => value === fact.value);
        const { target, weight } = targets.relation(page, referent, signature);
        if (weight <= FAINT_NEGATIVE.weight) continue;
        triples.found(target === 1);
        const matches = wanted.filter(({ value }) => valuesAgree(value, fact.value));
        for (const qualifier of fact.qualifiers) {
          const judged =
            !target || matches.some(({ statedRoles }) => statedRoles.includes(qualifier.property));
          if (judged) qualifiers.found(hasQualifier(matches, qualifier));
        }
      }
    }
  }
  return { triples: triples.value, qualifiers: qualifiers.value };
}
