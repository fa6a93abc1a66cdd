import { z } from 'zod';

export const AGENTS = ['main', 'supplementary'] as const;
export type Agent = (typeof AGENTS)[number];

/** It names its sentence by a hash, so that words which leave the graph are gone from here too. */
export const FilterSample = z.object({
  agent: z.enum(AGENTS),
  property: z.string(),
  page: z.string(),
  sentence: z.string(),
  /** Where the sentence mentions the label's value. */
  value: z.object({ start: z.int(), end: z.int() }).optional(),
  /** The agent's probability of keeping it. */
  score: z.number(),
  dropped: z.boolean(),
});
export type FilterSample = z.infer<typeof FilterSample>;

/** A value of the `filter-samples` topic, packed: some of what one round's agents decided. */
export const FilterSamplesMessage = z.object({ v: z.literal(1), samples: z.array(FilterSample) });
