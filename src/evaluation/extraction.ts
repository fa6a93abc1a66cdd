import type { ModelFiles } from '../../schemas/model.js';
import type { LinkedText } from '../corpora/linked-text.js';
import type { Decoded } from '../decoding/decode.js';
import { valueKey } from '../facts/identity.js';
import type { Naming } from '../facts/name-facts.js';
import { at } from '../lists.js';
import type { RoundSettings } from '../model/training/settings.js';
import { decodeViews } from '../pipeline/find-facts.js';
import { EMPTY_KNOWLEDGE_BASE } from '../ports/knowledge-base.js';
import type { Reader, Trainer } from '../ports/tensors.js';
import type { Report } from './benchmark.js';
import { spread } from './metrics.js';

/** What a benchmark of whole extraction is given: it trains and reads as the stream does. */
export interface ExtractionEvaluation {
  tensors: Reader & Trainer;
  settings: Omit<RoundSettings, 'seed'>;
  seeds: number[];
  dev: boolean;
  limit?: number;
  onStep: (step: string) => void;
}

export function decodeText(
  { views }: LinkedText,
  model: ModelFiles,
  reader: Reader,
): Promise<(Decoded & Naming)[]> {
  return decodeViews(views, { entities: new Map() }, model, { reader, kb: EMPTY_KNOWLEDGE_BASE });
}

/** A thing's key among the values of facts. One that was not found has a key that no fact can match. */
export function thingKey({ values }: LinkedText, thing: number): string {
  const value = values.get(thing);
  return value ? valueKey(value) : `missed ${thing}`;
}

export class Matches {
  readonly counts = { right: 0, found: 0, wanted: 0 };

  /** Takes the keys of one text's facts. Two wanted facts may have one key, and one answer earns only one of them. */
  add(found: readonly string[], wanted: readonly string[]): void {
    const [answers, gold] = [new Set(found), new Set(wanted)];
    this.counts.right += [...answers].filter((key) => gold.has(key)).length;
    this.counts.found += answers.size;
    this.counts.wanted += wanted.length;
  }

  get figures(): Record<'precision' | 'recall' | 'F1', number> {
    const { right, found, wanted } = this.counts;
    return {
      precision: right / (found || 1),
      recall: right / (wanted || 1),
      F1: (2 * right) / (found + wanted || 1),
    };
  }
}

/** A row for each name, in percent, over the runs of several seeds. */
export function matchRows(runs: readonly Map<string, Matches>[]): Report['rows'] {
  return [...at(runs, 0).keys()].map((facts) => {
    const of = (figure: keyof Matches['figures']): ReturnType<typeof spread> =>
      spread(
        runs.map((run) => run.get(facts)?.figures[figure] ?? NaN),
        100,
      );
    return { facts, precision: of('precision'), recall: of('recall'), F1: of('F1') };
  });
}
