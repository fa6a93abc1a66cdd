import type { PageFact } from '../../schemas/fact.js';
import type { ModelSpec } from '../../schemas/model.js';
import type { Value } from '../../schemas/value.js';
import type { Document } from '../core/document.js';
import type { Claim } from '../decode/claims.js';
import { pageClaims } from '../decode/decode-page.js';
import { thingsOf } from '../label/label-page.js';
import type { Report } from './benchmark.js';
import { matches, type Gold, type GoldTriple } from './gold.js';

const STAGES = ['Mentions', 'Pairs', 'Pair scorer', 'Extractor', 'Decoding'] as const;

/** A page's claims as the pair scorer left them, without the extractor's corrections or their calibration. */
function uncorrectedClaims(document: Document, spec: ModelSpec): Claim[] {
  const candidates = document.candidates.map((one) => ({
    ...one,
    logit: one.logit - (one.extracted?.correction ?? 0),
  }));
  return pageClaims(
    { ...document, candidates },
    { ...spec, properties: spec.properties.map((one) => ({ ...one, calibration: undefined })) },
  );
}

/** Where gold triples are lost. */
export class Funnel {
  readonly #survivors = new Map(STAGES.map((stage) => [stage, new Set<GoldTriple>()]));

  constructor(
    private readonly gold: Gold,
    private readonly spec: ModelSpec,
  ) {}

  add(document: Document, facts: readonly PageFact[]): void {
    const values = thingsOf(document).map(({ value }) => value);
    const stated = ({ subject, property, value }: Claim): GoldTriple[] =>
      this.#stated(subject.value, property, value.value);
    const isLikely = ({ logit }: Claim): boolean => logit >= 0;
    const scored = uncorrectedClaims(document, this.spec);
    const held: Record<(typeof STAGES)[number], GoldTriple[]> = {
      Mentions: values
        .flatMap((subject) => this.#about(subject))
        .filter((triple) => values.some((value) => matches(value, triple.value))),
      Pairs: scored.flatMap(stated),
      'Pair scorer': scored.filter(isLikely).flatMap(stated),
      Extractor: pageClaims(document, this.spec).filter(isLikely).flatMap(stated),
      Decoding: facts.flatMap(({ subject, property, value }) =>
        this.#stated({ type: 'entity', ...subject }, property, value),
      ),
    };
    for (const [stage, survivors] of this.#survivors) for (const triple of held[stage]) survivors.add(triple);
  }

  get report(): Report {
    return {
      caption:
        'The gold triples that each stage still holds. "Pairs" are those that the pair scorer does not rule out. The next two ' +
        'rows count those at a confidence of 0.5 or more, before and after the extractor. A later stage may win some back.',
      rows: [...this.#survivors].map(([stage, { size }]) => ({
        stage,
        triples: size,
        share: { mean: size / this.gold.triples.length },
      })),
    };
  }

  #about(subject: Value): GoldTriple[] {
    return subject.type === 'entity'
      ? this.gold.of({ id: subject.id, label: subject.label ?? subject.id })
      : [];
  }

  #stated(subject: Value, property: string, value: Value): GoldTriple[] {
    return this.#about(subject).filter(
      (triple) => triple.property === property && matches(value, triple.value),
    );
  }
}
