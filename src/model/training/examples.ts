import type { Candidate, Label, LabelledPage } from '../../../schemas/groups.js';
import type { ModelSpec } from '../../../schemas/model.js';
import { at, groupBy, range, sum } from '../../lists.js';
import type { Random } from '../random.js';
import type { Targets } from './targets.js';

export interface Example {
  page: LabelledPage;
  candidate: Candidate;
  /** Its distant labels, for the properties that the model has. */
  labels: Label[];
}

/** One distant label: what the noise filter keeps or drops. */
export interface Positive {
  example: Example;
  label: Label;
  property: number;
}

/** A round's training examples, and which of their labels the noise filter has dropped. */
export class Examples {
  readonly positives: Positive[] = [];
  readonly negatives: Example[] = [];
  #dropped = new Set<Label>();
  #kept: Positive[][] = [];
  #qualified: Positive[] = [];

  constructor(
    pages: readonly LabelledPage[],
    readonly spec: ModelSpec,
    readonly targets: Targets,
  ) {
    const numbers = new Map(spec.properties.map(({ id }, number) => [id, number]));
    for (const page of pages) {
      const known = page.labels.filter(({ property }) => numbers.has(property));
      const labelsOf = groupBy(known, ({ candidate }) => candidate);
      page.candidates.forEach((candidate, i) => {
        const example = { page, candidate, labels: labelsOf.get(i) ?? [] };
        for (const label of example.labels) {
          this.positives.push({ example, label, property: numbers.get(label.property) ?? NaN });
        }
        const negative = spec.properties.some(
          (property) => targets.relation(page, candidate.referent, property).weight,
        );
        if (!example.labels.length && negative) this.negatives.push(example);
      });
    }
    this.drop([]);
  }

  /** Replaces the dropped labels. They become unlabelled, never negative. */
  drop(positives: readonly Positive[]): void {
    this.#dropped = new Set(positives.map(({ label }) => label));
    const kept = this.positives.filter(({ label }) => !this.#dropped.has(label));
    this.#kept = [...groupBy(kept, ({ property }) => property).values()];
    this.#qualified = kept.filter(({ label }) => label.roles.length);
  }

  isDropped(label: Label): boolean {
    return this.#dropped.has(label);
  }

  /** Kept labels. A property is drawn by the square root of its size, so that rare ones are learned too. */
  drawPositives(count: number, random: Random): Positive[] {
    const shares = this.#kept.map(({ length }) => Math.sqrt(length));
    return range(count).map(() => {
      let left = random.next() * sum(shares);
      return random.pick(
        at(
          this.#kept,
          Math.max(
            0,
            shares.findIndex((share) => (left -= share) < 0),
          ),
        ),
      );
    });
  }

  /** Kept labels whose group mentions a qualifier: the few examples that the role head has. */
  drawQualified(count: number, random: Random): Positive[] {
    return this.#qualified.length ? range(count).map(() => random.pick(this.#qualified)) : [];
  }

  drawNegatives(count: number, random: Random): Example[] {
    return this.negatives.length ? range(count).map(() => random.pick(this.negatives)) : [];
  }
}
