import { z } from 'zod';

export const VERDICTS = ['accepted', 'rejected'] as const;
export const Verdict = z.enum(VERDICTS);
export type Verdict = z.infer<typeof Verdict>;

export const Reviewer = z.string().trim().min(1).max(100);

/** A value of the `verdicts` topic, as JSON. A name may be a page's own words, so all but properties are hashed. */
export const VerdictMessage = z.object({
  v: z.literal(1),
  at: z.string(),
  fact: z.string(),
  /** Null takes an earlier one back. */
  verdict: Verdict.nullable(),
  /** The reviewer's name. */
  by: z.string().optional(),
  /** Shared by the messages of one action, which are undone together. */
  turn: z.string().optional(),
  /** The verdict that the reviewer was shown. The message is void if another reviewer's differs from it by now. */
  seen: Verdict.nullable().optional(),
  /** The turn before which this message stood. It is void if the fact has had another since. */
  undoes: z.string().optional(),
  subject: z.string(),
  property: z.string(),
  value: z.string(),
  qualifiers: z.array(z.object({ property: z.string(), value: z.string() })),
  /** The `Page` nodes that stated it. */
  pages: z.array(z.string()),
  /** The main sentences that were read. */
  sentences: z.array(z.string()),
  /** The rest is what makes an accepted fact again in a new graph. Format 1 has none of it. */
  evidence: z
    .array(
      z.object({
        page: z.string(),
        sentences: z.array(z.string()),
        confidence: z.number(),
      }),
    )
    .optional(),
  /** By id. */
  propertyNames: z.record(z.string(), z.string()).optional(),
  conflicts: z.boolean().optional(),
});
export type VerdictMessage = z.infer<typeof VerdictMessage>;
