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

/** Hashes of an id, of its source with its name, and of some sentences that tell of it. */
export const BoundName = z.object({ key: z.string(), name: z.string(), sentences: z.array(z.string()) });
export type BoundName = z.infer<typeof BoundName>;

/** The other value of the `verdicts` topic, as JSON. */
export const JoinMessage = JoinChange.extend({
  v: z.literal(1),
  at: z.string(),
  /** The reviewer's name. One that is carried to other ids, or taken over from a graph, has none. */
  by: z.string().optional(),
  /** The pair that the reviewer judged, where this one has come of it. What is said of that one holds for both. */
  follows: JoinChange.pick({ one: true, other: true }).optional(),
  /** It takes back that reviewer's last one. */
  undoes: z.literal(true).optional(),
  /** The `Page` node on which `one` is another thing than elsewhere. `other` then stands for that page. */
  page: z.string().optional(),
  /** The ids that hold only within a page: either of a pair, or the one that `one` gets on `page`. */
  bound: z.array(BoundName).optional(),
  /** The id of `other`, where that is an item and `one` is not. */
  item: z.string().optional(),
  /** The `Page` nodes whose labels it changes. */
  pages: z.array(z.string()),
});
export type JoinMessage = z.infer<typeof JoinMessage>;
