import { z } from 'zod';
import type { Value } from '../../../schemas/value.js';
import { joined, type AnnotatedText } from '../annotated-text.js';
import type { Report } from '../benchmark.js';
import { Matches, predictFacts, type ExtractionEvaluation, type Tuple } from '../extraction.js';
import { parseRecord, type CorpusRecord } from '../corpus-record.js';
import { limited, part } from '../sampling.js';

const index = z.int().nonnegative();
const label = z.string().transform((tagged) => tagged.replace(/^\[[rk]\]/, ''));

/** A sentence of HyperRED (Chia et al. 2022) in Text2NKG's format. A span's end is inclusive. */
const Line = z.object({
  sentences: z.tuple([z.array(z.string()).min(1)]),
  relations: z.tuple([
    z.array(z.tuple([index, index, index, index, label, z.array(z.tuple([index, index, label]))])),
  ]),
});

/** The starter is tuned on all that comes before these shares of the file. */
const PARTS = { dev: [0.8, 0.9], test: [0.9, 1] } as const;

function textOf(line: CorpusRecord): AnnotatedText {
  const {
    sentences: [tokens],
    relations: [relations],
  } = parseRecord(Line, line, 'a HyperRED sentence');
  const spans = new Map<string, { start: number; end: number; thing: number }>();
  const thingAt = (start: number, last: number): number => {
    const span = spans.get(`${start} ${last}`) ?? { start, end: last + 1, thing: spans.size };
    spans.set(`${start} ${last}`, span);
    return span.thing;
  };
  const facts = relations.map(([a, b, c, d, property, qualifiers]) => ({
    subject: thingAt(a, b),
    property,
    value: thingAt(c, d),
    qualifiers: qualifiers.map(([start, last, property]) => ({ property, value: thingAt(start, last) })),
  }));
  return { sentences: [joined(tokens, [...spans.values()])], facts };
}

interface Qualified<Argument> {
  subject: Argument;
  property: string;
  value: Argument;
  qualifiers: { property: string; value: Argument }[];
}

const tripleOf = <Argument>({ subject, property, value }: Qualified<Argument>): Tuple<Argument> => ({
  properties: [property],
  things: [subject, value],
});

const quintuplesOf = <Argument>({
  subject,
  property,
  value,
  qualifiers,
}: Qualified<Argument>): Tuple<Argument>[] =>
  qualifiers.map((one) => ({ properties: [property, one.property], things: [subject, value, one.value] }));

/** HyperRED: which qualified facts does a sentence state? It names properties by their labels. */
export async function evaluateHyperRed(
  lines: CorpusRecord[],
  evaluation: ExtractionEvaluation,
): Promise<Report> {
  const all = lines.map(textOf);
  const marked = all.flatMap(({ facts }) => facts);
  const properties = new Set(marked.map(({ property }) => property));
  const roles = new Set(marked.flatMap(({ qualifiers }) => qualifiers.map(({ property }) => property)));
  const { items, first, last } = part(all, PARTS[evaluation.dev ? 'dev' : 'test']);
  const texts = limited(items, evaluation.limit);
  const [triples, quintuples] = [new Matches(), new Matches()];
  for (const text of texts) {
    const { facts, meant } = await predictFacts(text, evaluation);
    const found = facts
      .map(({ subject, propertyLabel, value, qualifiers }): Qualified<Value> => ({
        subject: { type: 'entity', id: subject.id },
        property: propertyLabel,
        value,
        qualifiers: qualifiers
          .map(({ propertyLabel, value }) => ({ property: propertyLabel, value }))
          .filter(({ property }) => roles.has(property)),
      }))
      .filter(({ property, qualifiers }) => properties.has(property) && qualifiers.length);
    triples.add(found.map(tripleOf), text.facts.map(tripleOf), meant);
    quintuples.add(found.flatMap(quintuplesOf), text.facts.flatMap(quintuplesOf), meant);
  }
  return {
    caption:
      `Micro-averaged, in percent, from the bare text of ${texts.length} of lines ${first} to ${last}. The starter was tuned on lines 1 to ` +
      "3,200 of HyperRED's test split, and developed on the next 400. A qualified fact is a triple with one qualifier. " +
      'HyperRED marks no triple that lacks one, so no such triple is judged.',
    rows: [quintuples.row('Qualified'), triples.row('Triples')],
  };
}
