import { z } from 'zod';
import { REVISION_KINDS } from './version.js';

/** MediaWiki's own limit for a page. */
export const MAX_TEXT_BYTES = 2 * 1024 * 1024;

const Id = z.union([z.string().min(1).max(512), z.int()]).transform(String);

export const Revision = z.object({
  source: z.string().min(1).max(128),
  pageId: Id,
  revisionId: Id,
  timestamp: z.string(),
  kind: z.enum(REVISION_KINDS).default('edit'),
  format: z.enum(['wikitext', 'text']).default('wikitext'),
  text: z.string().default(''),
  title: z.string().optional(),
  url: z.string().optional(),
  subject: z.string().optional(),
  mentions: z.array(z.object({ start: z.int(), end: z.int(), id: z.string() })).optional(),
});
export type Revision = z.infer<typeof Revision>;
