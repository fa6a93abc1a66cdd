import { z } from 'zod';

/** What one model of an evaluation did. It is stored, so that the evaluation can resume. */
export const TrialOutcome = z.object({
  v: z.literal(1),
  /** For each test instance, the probability of each class. */
  probabilities: z.array(z.array(z.number())),
  /** For each training instance, the filter's last verdict. */
  keep: z.array(z.number()),
  dropped: z.array(z.boolean()),
  seconds: z.number(),
});
export type TrialOutcome = z.infer<typeof TrialOutcome>;

/** How many facts were found and were right, and how many labels were wanted and recalled. */
export const Counts = z.object({ found: z.int(), right: z.int(), wanted: z.int(), recalled: z.int() });
export type Counts = z.infer<typeof Counts>;

export const PageCounts = z.object({ triples: Counts, qualifiers: Counts });
export type PageCounts = z.infer<typeof PageCounts>;

/** What the rounds on one set of labels did, by the names of their models. */
export const LearningOutcome = z.object({
  v: z.literal(1),
  dropShares: z.record(z.string(), z.number()),
  /** For each test page. */
  counts: z.record(z.string(), z.array(PageCounts)),
  seconds: z.number(),
});
export type LearningOutcome = z.infer<typeof LearningOutcome>;
