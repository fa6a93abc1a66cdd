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
