import { z } from 'zod';

/** A value of the `identity` topic, as JSON. The oldest record names the log, and the newest with that name stands. */
export const LogIdentity = z.object({
  v: z.literal(1),
  logId: z.string(),
  /** Workers remember what they have sent under this name, so with another they send all again. */
  intake: z.string(),
  /** The graph that its builders write to. */
  graphId: z.string().optional(),
  /** That graph has had at least this many of its revisions. */
  built: z.int(),
  /** When its builders last went back to its start, in milliseconds. */
  rewoundAt: z.int().optional(),
});
export type LogIdentity = z.infer<typeof LogIdentity>;
