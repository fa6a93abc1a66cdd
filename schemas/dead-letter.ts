import { z } from 'zod';
import { PageRef } from './version.js';

export const Position = z.union([
  z.object({ file: z.string(), line: z.int() }),
  z.object({ topic: z.string(), partition: z.int(), offset: z.int() }),
  z.object({ page: z.string(), epoch: z.int() }),
  z.object({ page: z.string(), revision: z.string() }),
]);
export type Position = z.infer<typeof Position>;

/** A value of the `dead-letters` topic: input that could not be processed, with where it stood and why. */
export const DeadLetter = z.object({
  v: z.literal(1),
  at: z.string(),
  position: Position,
  reason: z.string(),
  /** The line or message, as text. */
  value: z.string(),
  /** `value` is only its start; the whole is still at `position`. */
  truncated: z.boolean(),
  /** The pages that the whole showed, where it was cut. */
  pages: z.array(PageRef.pick({ source: true, pageId: true, title: true }).partial()).optional(),
});
export type DeadLetter = z.infer<typeof DeadLetter>;
