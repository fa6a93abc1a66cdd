import { z } from 'zod';
import { Kind } from './encoder.js';
import { JoinMessage } from './join.js';

export const VERDICTS = ['accepted', 'rejected'] as const;
export const Verdict = z.enum(VERDICTS);
export type Verdict = z.infer<typeof Verdict>;

export const Reviewer = z.string().trim().min(1).max(100);

/** Where a page names an argument of a fact: `subject`, `value`, or a qualifier's property. */
export const Anchor = z.object({
  role: z.string(),
  /** A hash of the sentence. The page's title has none. */
  sentence: z.string().optional(),
  start: z.int(),
  end: z.int(),
  kind: Kind,
  /** A hash of what those words stood for. */
  thing: z.string(),
  /** The fact holds it as a string, as it does an ordinal. */
  isString: z.literal(true).optional(),
});
export type Anchor = z.infer<typeof Anchor>;

/** A fact that a reviewer added to a page. It points at the page's words and holds none, so it goes when they do. */
export const Addition = z.object({
  page: z.string(),
  /** A hash of the sentence that states it. */
  sentence: z.string(),
  anchors: z.array(Anchor),
  /** It has ended, with no date. */
  ended: z.literal(true).optional(),
});
export type Addition = z.infer<typeof Addition>;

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
  /** A worker's: how many messages the fact had had. It is void if the fact has had another since. */
  after: z.int().optional(),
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
  /** Where reviewers added the fact. It stays there until its verdict is cleared. */
  added: z.array(Addition).optional(),
  /** The pages that gain or lose the fact by this message. */
  mends: z.array(z.string()).optional(),
});
export type VerdictMessage = z.infer<typeof VerdictMessage>;

export const ReviewMessage = z.union([VerdictMessage, JoinMessage]);
