import { memoize } from 'es-toolkit/function/memoize';
import type { Label, LabelledPage } from '../../schemas/groups.js';
import type { ModelSpec } from '../../schemas/model.js';
import type { Target } from '../decode/fit-calibration.js';
import type { View } from '../extract/features.js';
import { LEAST_READ, wantsQualifiers } from '../extract/sentence-groups.js';
import { at, groupBy } from '../core/lists.js';
import type { Random } from '../core/random.js';
import { bestLogits, ceilingOf } from './filter/ceiling.js';
import { withoutLabels } from './sample.js';
import type { Sighting } from './sightings.js';
import { FAINT_NEGATIVE, UNLABELLED, type Targets } from './targets.js';

/** A sentence group that the extractor learns from. */
export interface Example extends Sighting {
  /** Its main sentence, then those that may supplement it. */
  views: View[];
  positives: Positive[];
}

/** One distant label in one of its main sentences. */
export interface Positive {
  example: Example;
  label: Label;
  /** Its row. */
  property: number;
  /** The logit of a pair scorer that never learned from this label. */
  reading: number;
  ceiling?: number;
}

/** The extractor learns from a label's best main sentence, and from others that surely state it, up to this many in all. */
const MOST_MAINS = 3;

/** The logit that the extractor corrects. It never reads what scores lower, so such a label starts from the limit. */
export const baseLogit = ({ logits }: Sighting, row: number): number =>
  Math.max(LEAST_READ, logits.get(row) ?? -Infinity);

/** Gives a page without the labels that the noise filter dropped. */
export type Sieve = (page: LabelledPage) => LabelledPage;

function sieveOf(dropped: readonly { page: LabelledPage; label: Label }[]): Sieve {
  const filtered = new Map<LabelledPage, LabelledPage>();
  for (const [page, own] of groupBy(dropped, ({ page }) => page))
    filtered.set(
      page,
      withoutLabels(
        page,
        own.map(({ label }) => label),
      ),
    );
  return (page) => filtered.get(page) ?? page;
}

/** A round's examples, which are the groups that the extractor would be served, and the labels that the filter dropped. */
export class Examples {
  readonly all: Example[] = [];
  readonly positives: Positive[] = [];
  /** Each label in its best main sentence: what the noise filter keeps or drops. */
  readonly judged: Positive[] = [];
  sieve = sieveOf([]);
  #dropped = new Set<Label>();

  constructor(
    sightings: readonly Sighting[],
    readonly spec: ModelSpec,
    readonly targets: Targets,
  ) {
    const rows = new Map(spec.properties.map(({ id }, row) => [id, row]));
    const readable = sightings.filter(({ features, pair }) => features.canRead(pair.main));
    const labelled = readable.flatMap((sighting) =>
      sighting.labels.flatMap((label) => {
        const property = rows.get(label.property) ?? NaN;
        const logit = sighting.logits.get(property);
        if (logit === undefined) return [];
        const tuned = at(spec.properties, property).tuned ? logit : sighting.readings.get(label.property);
        return [{ sighting, label, property, reading: tuned ?? logit, isOutOfFold: tuned === undefined }];
      }),
    );
    const taught = [...groupBy(labelled, ({ label }) => label).values()].flatMap((same) =>
      same
        .sort((a, b) => b.reading - a.reading)
        .filter(({ reading }, n) => !n || (n < MOST_MAINS && reading > 0))
        .map((main, n) => ({ ...main, isBest: !n })),
    );
    const ceilingAt = memoize((row: number) => {
      const isUnrelated = (one: Sighting): boolean => {
        const { target, weight } = one.logits.has(row) ? this.relation(one, row) : UNLABELLED;
        return !target && weight > FAINT_NEGATIVE.weight;
      };
      const readings = taught.flatMap(({ property, reading, isBest }) =>
        isBest && property === row ? [reading] : [],
      );
      return ceilingOf(bestLogits(readable.filter(isUnrelated), row), readings);
    });
    const taughtOf = groupBy(taught, ({ sighting }) => sighting);
    for (const sighting of readable) {
      const { features, pair, logits } = sighting;
      const own = taughtOf.get(sighting) ?? [];
      if (!own.length && [...logits.values()].every((logit) => logit <= LEAST_READ)) continue;
      // Were only labelled groups supplemented, a supplementary sentence would give the label away.
      const isQualified =
        own.some(({ property }) => at(spec.properties, property).roles.length) ||
        [...logits].some(([row, logit]) => wantsQualifiers(at(spec.properties, row), logit));
      const views = features.views(pair, isQualified ? features.supplementsOf(pair) : []);
      const example: Example = { ...sighting, vectors: [], views, positives: [] };
      for (const { label, property, reading, isOutOfFold, isBest } of own) {
        const ceiling = isOutOfFold ? ceilingAt(property) : undefined;
        const positive = { example, label, property, reading, ceiling };
        for (const list of [example.positives, this.positives, ...(isBest ? [this.judged] : [])])
          list.push(positive);
      }
      this.all.push(example);
    }
  }

  /** Replaces the dropped labels. They become unlabelled, never negative, and none that a reviewer gave is among them. */
  drop(positives: readonly Positive[]): void {
    const doubted = positives.filter(({ label }) => !label.reviewed);
    this.#dropped = new Set(doubted.map(({ label }) => label));
    this.sieve = sieveOf(doubted.map(({ example: { page }, label }) => ({ page, label })));
  }

  isDropped({ label }: Positive): boolean {
    return this.#dropped.has(label);
  }

  /** What the labels that are left say of a pair, for the property at this row. */
  relation({ page, pair }: Sighting, row: number): Target {
    return this.targets.relation(this.sieve(page), pair, at(this.spec.properties, row));
  }

  /** All are drawn alike, so that the logits keep their meaning. */
  draw(count: number, random: Random): Example[] {
    return Array.from({ length: count }, () => random.pick(this.all));
  }
}
