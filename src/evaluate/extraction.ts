import type { PageFact } from '../../schemas/fact.js';
import type { Value } from '../../schemas/value.js';
import type { Document, Parsed, Thing } from '../core/document.js';
import { valueKey } from '../core/identity.js';
import { thingsOf } from '../label/label-page.js';
import { groupBy } from '../core/lists.js';
import type { Span } from '../core/span.js';
import type { AnnotatedText } from './annotated-text.js';
import type { Report } from './benchmark.js';

/** What a benchmark of whole extraction is given. */
export interface ExtractionEvaluation {
  read: (page: Parsed) => Promise<Document>;
  decode: (document: Document) => Promise<PageFact[]>;
  dev: boolean;
  limit?: number;
}

/** What a model found in an annotated text. */
export interface PredictedFacts {
  facts: PageFact[];
  /** The annotator's things that are marked where the model saw this value. */
  meant: (value: Value) => number[];
}

/** Whether two spans have at least half of their joint length in common. */
function coincide(a: Span, b: Span): boolean {
  const shared = Math.min(a.end, b.end) - Math.max(a.start, b.start);
  return 2 * shared >= Math.max(a.end, b.end) - Math.min(a.start, b.start);
}

/** A fact gives an ordinal or a ticker as a string. */
function keysOf({ value, mentions }: Thing): string[] {
  const strings =
    value.type === 'quantity' ? [value.amount.replace('+', '')] : mentions.map(({ text }) => text);
  return [value, ...strings.map((text): Value => ({ type: 'string', value: text }))].map(valueKey);
}

/** The model is given the title and the sentences, and nothing that the annotator marked. */
export async function predictFacts(
  { title, sentences }: AnnotatedText,
  { read, decode }: ExtractionEvaluation,
): Promise<PredictedFacts> {
  const bare = sentences.map(({ text }) => ({ text, section: '', paragraph: 0, links: [], bold: [] }));
  const document = await read({
    page: { source: 'benchmark', pageId: '1', title },
    prose: { v: 1, format: 'text', sentences: bare },
  });
  const keyed = thingsOf(document).flatMap((thing) => {
    const marked = thing.mentions.flatMap(
      (mention) => sentences[mention.sentence]?.spans.filter((span) => coincide(span, mention)) ?? [],
    );
    return keysOf(thing).map((key) => ({ key, marked }));
  });
  const byKey = groupBy(keyed, ({ key }) => key);
  return {
    facts: await decode(document),
    meant: (value) =>
      (byKey.get(valueKey(value)) ?? []).flatMap(({ marked }) => marked.map(({ thing }) => thing)),
  };
}

/** A fact's properties, and the things that they relate. */
export interface Tuple<Argument> {
  properties: string[];
  things: Argument[];
}

/** Counts found facts against marked ones. */
export class Matches {
  #right = 0;
  #found = 0;
  #wanted = 0;

  /** Takes one text's facts. One that is found twice counts once, and earns at most one marked fact. */
  add(
    found: readonly Tuple<Value>[],
    wanted: readonly Tuple<number>[],
    meant: PredictedFacts['meant'],
  ): void {
    const answers = new Map(
      found.map((one) => [JSON.stringify([one.properties, one.things.map(valueKey)]), one]),
    );
    const left = new Set(wanted);
    for (const { properties, things } of answers.values()) {
      const options = things.map(meant);
      const earned = [...left].find(
        (one) =>
          one.properties.join() === properties.join() &&
          one.things.every((thing, i) => options[i]?.includes(thing)),
      );
      if (earned) left.delete(earned);
    }
    this.#right += wanted.length - left.size;
    this.#found += answers.size;
    this.#wanted += wanted.length;
  }

  /** In percent. */
  row(facts: string): Report['rows'][number] {
    const percent = (of: number): { mean: number } => ({ mean: (100 * this.#right) / (of || 1) });
    const [found, marked] = [this.#found, this.#wanted];
    return {
      facts,
      marked,
      found,
      precision: percent(found),
      recall: percent(marked),
      F1: percent((found + marked) / 2),
    };
  }
}
