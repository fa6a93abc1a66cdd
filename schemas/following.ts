import { z } from 'zod';
import { PageVersion } from './version.js';

export const FeedPosition = z.object({
  /** The feed has told of the changes up to this time, in milliseconds. */
  time: z.number(),
  /** The feed's own note of where to go on. With none, it starts at `time`. */
  cursor: z.string().optional(),
});
export type FeedPosition = z.infer<typeof FeedPosition>;

/** A page that must be looked at, with all that happened to it since it last was. */
export const WaitingPage = z.object({
  pageId: z.string(),
  /** The event time of its oldest change. A page that is only to be loaded has none. */
  changed: z.number().optional(),
  /** The event time of the change that arrived last. */
  touched: z.number().optional(),
  due: z.number(),
  /** Rises with each change, so that one which arrives while the page is being fetched is not taken as done. */
  stamp: z.int().default(0),
  /** What the wiki must have caught up with. */
  latest: z
    .object({
      kind: z.enum(['edit', 'delete', 'suppress', 'restore']),
      at: z.number(),
      revisionId: z.string().optional(),
    })
    .optional(),
  /** The revisions whose text was hidden. */
  hidden: z.array(z.string()).default([]),
  /** It was deleted or hidden, and the graph has not been told. */
  urgent: z.boolean().default(false),
  /** Its item changed, and a replica may give the old one until this time. */
  itemSettles: z.number().optional(),
  /** Send it even if its revision is the one last sent. */
  reread: z.boolean().default(false),
  /** How often the wiki was behind, and how often a request for this page alone failed. */
  tries: z.int().default(0),
  failures: z.int().default(0),
});
export type WaitingPage = z.infer<typeof WaitingPage>;

/** The newest state of a page that reached the `revisions` topic. */
export const SentPage = PageVersion.omit({ epoch: true }).extend({
  pageId: z.string(),
  title: z.string().optional(),
  /** The title by which the scope listed it. */
  listedAs: z.string().optional(),
  /** The revisions that were hidden last. To erase one again would also erase the evidence retired since. */
  erased: z.array(z.string()).default([]),
});
export type SentPage = z.infer<typeof SentPage>;

export const FollowNotes = z.object({
  /** Stands for the settings under which the pages were sent. */
  setting: z.string().optional(),
  /** Whether the pages that came from files were checked against the wiki. */
  followed: z.boolean().default(false),
  /** When all were last queued to be checked, for a feed that leaves changes out. */
  checkedAt: z.number().optional(),
  /** By the name of the feed. */
  positions: z.record(z.string(), FeedPosition).default({}),
  /** How far the scope's pages are listed: to a title, or all the way. */
  backfill: z.union([z.string(), z.literal(true)]).optional(),
});
export type FollowNotes = z.infer<typeof FollowNotes>;
