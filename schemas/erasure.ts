import { z } from 'zod';
import { PageRef, PageVersion } from './version.js';

/** A value of the `erasures` topic, as JSON: what a purge bars for good. It holds no word of the page. */
export const Erasure = z.object({
  v: z.literal(1),
  at: z.string(),
  page: PageRef.pick({ source: true, pageId: true }),
  /** The suppression that stands in for what was erased. */
  version: PageVersion,
  /** `page` bars every version up to that one, and `revision` every version with its revision id. */
  scope: z.enum(['page', 'revision']),
  /**
   * Where time and numeric id can't tell whether a revision came before a page's purge, these ids did. Without the
   * list, every such revision is barred.
   */
  ids: z.array(z.string()).optional(),
  /** The keys of dead letters that show no page, but are the rest of one of its lines. */
  letters: z.array(z.string()).optional(),
  /** Hashes of the page's titles, by which a later purge, or a line with no page id, is matched. */
  titles: z.array(z.string()),
});
export type Erasure = z.infer<typeof Erasure>;
