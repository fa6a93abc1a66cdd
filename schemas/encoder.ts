import { z } from 'zod';

/** A role is a job or an office, a concept any other common noun, and a reference a pronoun or "the company". */
export const Kind = z.enum([
  'person',
  'organization',
  'place',
  'work',
  'event',
  'product',
  'other',
  'time',
  'quantity',
  'role',
  'concept',
  'reference',
]);
export type Kind = z.infer<typeof Kind>;

const described = { id: z.string(), label: z.string(), value: z.array(Kind) };

export const PropertySpec = z.object({
  ...described,
  subject: z.array(Kind),
  singleValued: z.boolean(),
  /** It implies this one, from its value to its subject. */
  inverse: z.string().optional(),
});

export const QualifierSpec = z.object({ ...described, isString: z.boolean() });
export type QualifierSpec = z.infer<typeof QualifierSpec>;

/** The `encoder.json` beside an encoder's graphs. Its lists are in the order of their rows and columns. */
export const EncoderSpec = z.object({
  v: z.literal(1),
  kinds: z.array(Kind),
  properties: z.array(PropertySpec),
  qualifiers: z.array(QualifierSpec),
});
export type EncoderSpec = z.infer<typeof EncoderSpec>;
