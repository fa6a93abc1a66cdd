import type { Label } from '../../schemas/groups.js';
import type { ModelSpec } from '../../schemas/model.js';
import type { View } from '../extract/features.js';
import { LEAST_READ, wantsQualifiers } from '../extract/sentence-groups.js';
import { at, groupBy } from '../core/lists.js';
import type { Random } from '../core/random.js';
import type { Sighting } from './sightings.js';
import type { Targets } from './targets.js';

/** A sentence group that the extractor learns from. */
export interface Example extends Sighting {
  /** Its main sentence, then those that may supplement it. */
  views: View[];
  positives: Positive[];
}

/** One distant label of one main sentence: what the noise filter keeps or drops. */
export interface Positive {
  example: Example;
  label: Label;
  /** Its row. */
  property: number;
}

/**
 * The filter judges this many of a label's main sentences, so that its rate shows the noise. The extractor learns from
 * the best, and from those of the others that the pair scorer lets through.
 */
const MAINS_JUDGED = 3;

/** The logit that the extractor corrects. It never reads what scores lower, so such a label starts from the limit. */
export const baseLogit = ({ logits }: Sighting, row: number): number =>
  Math.max(LEAST_READ, logits.get(row) ?? -Infinity);

/** A round's examples, which are the groups that the extractor would be served, and the labels that the filter dropped. */
export class Examples {
  readonly all: Example[] = [];
  readonly positives: Positive[] = [];
  #dropped = new Set<Positive>();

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
        return logit === undefined ? [] : [{ sighting, label, property, logit }];
      }),
    );
    const taught = [...groupBy(labelled, ({ label }) => label).values()].flatMap((same) =>
      same
        .sort((a, b) => b.logit - a.logit)
        .slice(0, MAINS_JUDGED)
        .map((main, n) => ({ ...main, isPruned: n > 0 && main.logit <= LEAST_READ })),
    );
    const taughtOf = groupBy(taught, ({ sighting }) => sighting);
    for (const sighting of readable) {
      const { features, pair, logits } = sighting;
      const judged = taughtOf.get(sighting) ?? [];
      const own = judged.filter(({ isPruned }) => !isPruned);
      const isRead = own.length > 0 || [...logits.values()].some((logit) => logit > LEAST_READ);
      if (!isRead && !judged.length) continue;
      // Were only labelled groups supplemented, a supplementary sentence would give the label away.
      const isQualified =
        own.some(({ property }) => at(spec.properties, property).roles.length) ||
        [...logits].some(([row, logit]) => wantsQualifiers(at(spec.properties, row), logit));
      const views = features.views(pair, isQualified ? features.supplementsOf(pair) : []);
      const example: Example = { ...sighting, views, positives: [] };
      for (const { label, property, isPruned } of judged) {
        const positive = { example, label, property };
        this.positives.push(positive);
        if (!isPruned) example.positives.push(positive);
      }
      if (isRead) this.all.push(example);
    }
  }

  /** Replaces the dropped labels. They become unlabelled, never negative, and none that a reviewer gave is among them. */
  drop(positives: readonly Positive[]): void {
    this.#dropped = new Set(positives.filter(({ label }) => !label.reviewed));
  }

  isDropped(positive: Positive): boolean {
    return this.#dropped.has(positive);
  }

  /** All are drawn alike, so that the logits keep their meaning. */
  draw(count: number, random: Random): Example[] {
    return Array.from({ length: count }, () => random.pick(this.all));
  }
}
