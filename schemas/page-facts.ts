import { z } from 'zod';
import { PageFact } from './fact.js';
import { PageRef, PageVersion } from './version.js';

/** A value of the `page-facts` topic, as JSON: a page's whole set. Readers keep the highest version of each page. */
export const PageFactsMessage = z.object({
  v: z.literal(1),
  page: PageRef,
  version: PageVersion,
  facts: z.array(PageFact),
});
export type PageFactsMessage = z.infer<typeof PageFactsMessage>;
