import { z } from 'zod';
import { PageVersion, REVISION_KINDS } from './version.js';

/** MediaWiki's own limit for a page. */
export const MAX_TEXT_BYTES = 2 * 1024 * 1024;

const Id = z.union([z.string().min(1).max(512), z.int()]).transform(String);

/** A span of plain text that is known to name an item. Offsets are UTF-16 positions, end-exclusive. */
export const GivenMention = z.object({ start: z.int(), end: z.int(), id: z.string().min(1).max(512) });
export type GivenMention = z.infer<typeof GivenMention>;

/** One state of a page. `parseRevision` reads the looser spellings that people write into this form. */
export const Revision = z.object({
  /** The wiki or collection. With `pageId` it identifies the page. */
  source: z.string().min(1).max(128),
  /** Quote a number of over 15 digits. */
  pageId: Id,
  /** If you leave it out, it is a hash of the text. */
  revisionId: Id,
  /** When the revision was made. It is stored as a fixed-width UTC ISO string. */
  timestamp: z.string(),
  /** The day on which the text was written, from which "on Monday" counts, or `unknown`. */
  date: z.string().optional(),
  kind: z.enum(REVISION_KINDS).default('edit'),
  /** `wikitext`, `text`, `markdown`, `html`, or one that a program has registered a parser for. */
  format: z.string().default('wikitext'),
  /** The whole page. An `edit` or a `move` needs it. */
  text: z.string().default(''),
  title: z.string().max(1024).optional(),
  url: z.string().max(4096).optional(),
  /** The item that the page is about. For wikitext it defaults to the item with that title. */
  subject: z.string().max(512).optional(),
  /** A copy of the subject's item that was cached before this time is out of date. */
  subjectAsOf: z.string().optional(),
  /** The spans of a plain text that are already linked to items. */
  mentions: z.array(GivenMention).optional(),
  /** Reserved for what factstream itself notes on a message. */
  factstream: PageVersion.pick({ arrival: true, snapshot: true }).optional(),
});
export type Revision = z.infer<typeof Revision>;

/** A revision as a caller writes it. */
export type RevisionInput = Omit<z.input<typeof Revision>, 'revisionId' | 'factstream'> & {
  revisionId?: string | number;
};
