import { z } from 'zod';

/** In rising rank: a delete reuses the revision id of the edit that it removes. */
export const REVISION_KINDS = ['edit', 'move', 'delete', 'suppress'] as const;

/** Which state of a page a write describes. */
export const PageVersion = z.object({
  /** Event time, as a fixed-width UTC ISO string. */
  timestamp: z.string(),
  revisionId: z.string(),
  kind: z.enum(REVISION_KINDS),
  /** The epoch of the model that read the page; 0 before any model serves. */
  epoch: z.int(),
  /** When it reached the log, as text that sorts in that order. It breaks ties, and older records lack it. */
  arrival: z.string().optional(),
  /** It is what a file held when it was read, whatever the file's time. */
  snapshot: z.boolean().optional(),
});
export type PageVersion = z.infer<typeof PageVersion>;

export const PageRef = z.object({
  source: z.string(),
  pageId: z.string(),
  title: z.string().optional(),
  url: z.string().optional(),
});
export type PageRef = z.infer<typeof PageRef>;
