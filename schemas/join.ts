import { z } from 'zod';

export const Join = z.enum(['same', 'apart']);
export type Join = z.infer<typeof Join>;

/** What a reviewer said of two entities. A name may be a page's own words, so their ids are hashed. */
export const JoinChange = z.object({
  one: z.string(),
  other: z.string(),
  /** Null takes an earlier one back. */
  join: Join.nullable(),
});
export type JoinChange = z.infer<typeof JoinChange>;

/** The other value of the `verdicts` topic, as JSON. */
export const JoinMessage = JoinChange.extend({
  v: z.literal(1),
  at: z.string(),
  /** The reviewer's name. */
  by: z.string(),
  /** It takes back that reviewer's last one. */
  undoes: z.literal(true).optional(),
  /** The `Page` node on which `one` is another thing than elsewhere. `other` then stands for that page. */
  page: z.string().optional(),
  /** The id of `other`, where that is an item and `one` is not. */
  item: z.string().optional(),
  /** The `Page` nodes whose labels it changes. */
  pages: z.array(z.string()),
});
export type JoinMessage = z.infer<typeof JoinMessage>;
