import { z } from 'zod';
import { EntityValue, Qualifier, Value } from './value.js';
import { Verdict } from './verdict.js';
import { PageRef } from './version.js';

export const WikidataStatus = z.enum(['known', 'adds-qualifiers', 'missing', 'conflicts', 'unlinked']);
export type WikidataStatus = z.infer<typeof WikidataStatus>;

const span = { start: z.int(), end: z.int() };

/** Where the text as it was given mentions an argument: `subject`, `value`, or a qualifier's property. */
export const ArgumentSpan = z.object({ role: z.string(), ...span });

export const Evidence = PageRef.extend({
  revisionId: z.string(),
  /** The main sentence. */
  text: z.string(),
  /** The main sentence, then those that gave a qualifier or the name behind a pronoun. */
  sentences: z.array(z.string()),
  /** Offsets count UTF-16 units and exclude the end. Wikitext has none. */
  spans: z.array(ArgumentSpan).optional(),
});
export type Evidence = z.infer<typeof Evidence>;

/** A line of `export` and `extract`. */
export const Fact = z.object({
  /** A hash of the subject's id, the property, the value and the qualifiers. No label affects it. */
  id: z.string(),
  subject: EntityValue.omit({ type: true }).required({ label: true }),
  property: z.string(),
  propertyLabel: z.string(),
  value: Value,
  /** Sorted by property, then value. */
  qualifiers: z.array(Qualifier.extend({ propertyLabel: z.string() })),
  /** The estimated chance that the text states the triple. */
  confidence: z.number(),
  /** How the fact compares with the knowledge base. */
  wikidata: WikidataStatus,
  /** No sentence states it: it follows from other facts, whose sentences are its evidence. */
  inferred: z.literal(true).optional(),
  verdict: Verdict.optional(),
  /** The constraints that it breaks, such as `single-value:P19`, sorted. */
  violations: z.array(z.string()),
  /** Sorted by source, page id, then text. */
  evidence: z.array(Evidence),
});
export type Fact = z.infer<typeof Fact>;

/** Where one of a piece of evidence's sentences mentions an argument: `subject`, `value`, or a qualifier's property. */
export const Mark = z.object({
  sentence: z.int(),
  ...span,
  role: z.string(),
  /** Its place in the text as it was given. */
  given: z.object(span).optional(),
});
export type Mark = z.infer<typeof Mark>;

/** A fact as one page states it. Each piece of evidence lists its main sentence first. */
export const PageFact = Fact.omit({ confidence: true, evidence: true }).extend({
  evidence: z
    .array(
      z.object({
        sentences: z.array(z.string()).min(1),
        confidence: z.number(),
        marks: z.array(Mark).optional(),
      }),
    )
    .min(1),
});
export type PageFact = z.infer<typeof PageFact>;
