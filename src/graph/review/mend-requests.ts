import { z } from 'zod';
import { UsageError } from '../../core/ports/errors.js';

const MOST_CHARACTERS = 2000;
const Text = z.string().trim().max(MOST_CHARACTERS, `must have at most ${MOST_CHARACTERS} characters`);
const Words = Text.min(1, 'must not be empty');

/** A thing is given by its words on the page, its label or its id, and a property by its id or its label. */
export const NewFact = z.object({
  /** Its title, or `source:pageId`. The library also takes the path of its file. */
  page: z.string().min(1),
  /** The sentence that states the fact, or words that no other sentence of the page has. */
  sentence: Words,
  subject: Words,
  property: Words,
  value: Words,
  qualifiers: z
    .array(z.object({ property: Words, value: Words }))
    .max(20)
    .optional(),
});
export type NewFact = z.infer<typeof NewFact>;

/** What is left out stays as the fact has it. */
export const Correction = z.object({
  value: Words.optional(),
  /** Each replaces those of its property. An empty value only removes them. */
  qualifiers: z
    .array(z.object({ property: Words, value: Text }))
    .max(20)
    .optional(),
  /** By default, the nearest to the misread one that has the value. */
  sentence: Words.optional(),
});
export type Correction = z.infer<typeof Correction>;

export function parsed<T>(schema: z.ZodType<T>, given: unknown): T {
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  throw new UsageError(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '));
}
