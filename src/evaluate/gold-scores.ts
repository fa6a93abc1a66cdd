import type { PageFact } from '../../schemas/fact.js';
import type { Value } from '../../schemas/value.js';
import { isLocal, valueKey } from '../core/identity.js';
import { groupBy, mean, range, sum } from '../core/lists.js';
import type { Report } from './benchmark.js';
import { matches, type Gold, type GoldTriple } from './gold.js';

const SURE = 0.9;
const BINS = 10;

interface Judged {
  property: string;
  isRight: boolean;
  confidence: number;
}

/** A bare name may be another spelling of one of the gold's items. Against the gold's own names, it can be judged. */
function isUnjudged(value: Value, gold: readonly { value: GoldTriple['value'] }[]): boolean {
  const isItem = ({ value }: (typeof gold)[number]): boolean =>
    value.type === 'entity' && /^Q\d+$/.test(value.id);
  return value.type === 'entity' && isLocal(value.id) && gold.every(isItem);
}

function row(facts: string, judged: readonly Judged[], gold: number): Report['rows'][number] {
  const right = judged.filter(({ isRight }) => isRight).length;
  const share = (count: number, of: number): { mean: number } | undefined =>
    of ? { mean: count / of } : undefined;
  return {
    ...{ facts, gold, judged: judged.length },
    ...{
      precision: share(right, judged.length),
      recall: share(right, gold),
      F1: share(2 * right, judged.length + gold),
    },
  };
}

/** Judges found facts against a gold. Each counts once, at its highest confidence, however often it is found. */
export class GoldScores {
  /** By the gold that they match, or else by what they say. */
  readonly #triples = new Map<object | string, Judged>();
  readonly #qualified = new Map<object | string, Judged>();

  /** Unless the gold `isComplete`, it judges only the properties that it has for a subject. */
  constructor(
    private readonly gold: Gold,
    private readonly isComplete: boolean,
  ) {}

  add({ subject, property, value, qualifiers, evidence }: PageFact): void {
    const confidence = Math.max(...evidence.map(({ confidence }) => confidence));
    const record = (tally: Map<object | string, Judged>, key: object | string): void => {
      const best = Math.max(confidence, tally.get(key)?.confidence ?? 0);
      tally.set(key, { property, isRight: typeof key === 'object', confidence: best });
    };
    const options = this.gold.of(subject).filter((triple) => triple.property === property);
    const triple = options.find((option) => matches(value, option.value));
    if (!triple && !this.isComplete && (!options.length || isUnjudged(value, options))) return;
    const said = `${subject.id} ${property} ${valueKey(value)}`;
    record(this.#triples, triple ?? said);
    for (const qualifier of qualifiers) {
      const fillers = triple?.qualifiers.filter(({ property }) => property === qualifier.property);
      const filler = fillers?.find(({ value }) => matches(qualifier.value, value));
      if (
        filler ||
        this.isComplete ||
        (fillers?.length !== 0 && !isUnjudged(qualifier.value, fillers ?? options))
      )
        record(this.#qualified, filler ?? `${said} ${qualifier.property} ${valueKey(qualifier.value)}`);
    }
  }

  get accuracy(): Report {
    const [{ triples: gold }, triples] = [this.gold, [...this.#triples.values()]];
    const found = groupBy(triples, ({ property }) => property);
    return {
      caption: 'A qualified triple is a triple with one of its qualifiers.',
      rows: [
        ...[...groupBy(gold, ({ property }) => property)]
          .sort(([, a], [, b]) => b.length - a.length)
          .map(([property, own]) => row(property, found.get(property) ?? [], own.length)),
        row('Triples', triples, gold.length),
        row(
          `Triples at ${SURE} or more`,
          triples.filter(({ confidence }) => confidence >= SURE),
          gold.length,
        ),
        row(
          'Qualified triples',
          [...this.#qualified.values()],
          sum(gold.map(({ qualifiers }) => qualifiers.length)),
        ),
      ],
    };
  }

  get reliability(): Report & { calibrationError: number } {
    const byBin = groupBy(this.#triples.values(), ({ confidence }) =>
      Math.min(BINS - 1, Math.floor(BINS * confidence)),
    );
    const rows = range(BINS).flatMap((bin) => {
      const own = byBin.get(bin) ?? [];
      const [confidence, precision] = [
        mean(own.map(({ confidence }) => confidence)),
        mean(own.map(({ isRight }) => Number(isRight))),
      ];
      return own.length
        ? [
            {
              from: { mean: bin / BINS },
              judged: own.length,
              confidence: { mean: confidence },
              precision: { mean: precision },
            },
          ]
        : [];
    });
    const calibrationError =
      sum(
        rows.map(({ judged, confidence, precision }) => judged * Math.abs(confidence.mean - precision.mean)),
      ) / (this.#triples.size || 1);
    return {
      caption: `Triples by confidence. The expected calibration error is ${calibrationError.toFixed(3)}.`,
      rows,
      calibrationError,
    };
  }
}
