import type { Candidate, Label, LabelledPage } from '../../../schemas/groups.js';
import type { ModelSpec } from '../../../schemas/model.js';
import { at, groupBy, range, sum } from '../../lists.js';
import type { Random } from '../../random.js';
import type { Targets } from './targets.js';

export const BATCH = { positives: 14, qualified: 8, negatives: 42 } as const;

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
    isWorthReading: (page: LabelledPage, candidate: number) => boolean = () => true,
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
        const isRejected = page.rejected?.some(({ referent }) => referent === candidate.referent);
        if (example.labels.length || !(isRejected || isWorthReading(page, i))) return;
        if (spec.properties.some((property) => targets.relation(page, candidate.referent, property).weight))
          this.negatives.push(example);
      });
    }
    this.drop([]);
  }

  /** Replaces the dropped labels. They become unlabelled, never negative, and none that a reviewer gave is among them. */
  drop(positives: readonly Positive[]): void {
    this.#dropped = new Set(positives.map(({ label }) => label).filter(({ reviewed }) => !reviewed));
    const kept = this.positives.filter(({ label }) => !this.#dropped.has(label));
    this.#kept = [...groupBy(kept, ({ property }) => property).values()];
    this.#qualified = kept.filter(({ label }) => label.roles.length);
  }

  isDropped(label: Label): boolean {
    return this.#dropped.has(label);
  }

  /** The examples of this many batches. The qualified are drawn apart, as they are the few that the role head has. */
  draw(batches: number, random: Random): Example[] {
    const some = <T>(count: number, from: readonly T[]): T[] =>
      from.length ? range(batches * count).map(() => random.pick(from)) : [];
    const shares = this.#shares();
    const positives = range(batches * BATCH.positives).map(() => {
      let left = random.next();
      const property = shares.findIndex((share) => (left -= share) < 0);
      return random.pick(at(this.#kept, Math.max(0, property)));
    });
    return [
      ...[...positives, ...some(BATCH.qualified, this.#qualified)].map(({ example }) => example),
      ...some(BATCH.negatives, this.negatives),
    ];
  }

  /** For each property, how many times oftener one of its kept labels is drawn than a negative is. */
  oversampling(): Map<number, number> {
    const shares = this.#shares();
    const rateOfNegative = BATCH.negatives / this.negatives.length;
    const entries = this.#kept.map((same, i): [number, number] => {
      const qualified = same.filter(({ label }) => label.roles.length).length / (this.#qualified.length || 1);
      const rate = (BATCH.positives * at(shares, i) + BATCH.qualified * qualified) / same.length;
      return [at(same, 0).property, Math.max(1, rate / rateOfNegative)];
    });
    return new Map(entries);
  }

  /** A property is drawn by the square root of its size, so that rare ones are learned too. */
  #shares(): number[] {
    const roots = this.#kept.map(({ length }) => Math.sqrt(length));
    const total = sum(roots);
    return roots.map((root) => root / total);
  }
}
