import { z } from 'zod';

export const Counts = z.object({
  read: z.int(),
  built: z.int(),
  refreshed: z.int(),
  added: z.int(),
  retracted: z.int(),
  deadLetters: z.int(),
});
export type Counts = z.infer<typeof Counts>;
export const COUNT_NAMES = Counts.keyof().options;

/** A value of the `activity` topic, as JSON: how one worker stands. */
export const Activity = z.object({
  v: z.literal(1),
  at: z.string(),
  /** Its command, its number among those of its data folder, and a number that the folder keeps. */
  worker: z.string(),
  /** Since it first ran, so that a lost record loses no count. */
  totals: Counts,
  /** The revisions that wait for any builder. */
  lag: z.int(),
  /** How far it is behind the wiki that it follows. */
  wikiLagSeconds: z.number().optional(),
  /** The outage that it is waiting out. */
  outage: z.string().optional(),
  /** Its last record before it ended. */
  ended: z.literal(true).optional(),
});
export type Activity = z.infer<typeof Activity>;
