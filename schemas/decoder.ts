import { z } from 'zod';
import { Constraint } from './constraint.js';

export const DECODER_NAMES = ['samplerank', 'greedy', 'independent'] as const;

/** A line that turns log-odds into those of being right. */
export const Calibration = z.object({ slope: z.number(), bias: z.number() });
export type Calibration = z.infer<typeof Calibration>;

/** How a page's facts are chosen from its candidates. */
export const Decoder = z.object({
  method: z.enum(DECODER_NAMES),
  /** The user's own. */
  constraints: z.array(Constraint),
  /** SampleRank's weights, and the calibration of its margins. Without them it decodes greedily. */
  learned: z.object({ weights: z.record(z.string(), z.number()), margins: Calibration }).optional(),
});
export type Decoder = z.infer<typeof Decoder>;

/** What a user may set of a decoder. What is left out stays as the model has it. */
export type DecoderChoice = Partial<Pick<Decoder, 'method' | 'constraints'>>;

/**
 * What a claim's log-odds gain as a rival leads it: with another subject, value or property,
 * or in the other direction.
 */
export const RivalWeights = z.record(z.enum(['subject', 'value', 'property', 'reversed']), z.number());
export type RivalWeights = z.infer<typeof RivalWeights>;

/** Of the reader's log-odds. A qualifier's are given that its fact holds. */
export const Calibrations = z.object({
  facts: Calibration,
  /**
   * It takes the place of `facts` in wikitext. `across` is added to a pair that shares no sentence, or `unsaid` if one
   * is the page's subject and no round has fitted a line for the property.
   */
  articles: Calibration.extend({ across: z.number().optional(), unsaid: z.number().optional() }).optional(),
  qualifiers: Calibration,
  rivals: RivalWeights.optional(),
});
export type Calibrations = z.infer<typeof Calibrations>;
