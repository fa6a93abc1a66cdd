import { z } from 'zod';

export const JULIAN = 'http://www.wikidata.org/entity/Q1985786';

export const EntityKind = z.enum(['person', 'organization', 'place', 'work', 'event', 'product', 'other']);
export type EntityKind = z.infer<typeof EntityKind>;

/** An item such as `Q42`, or `local:<source>:<kind>:<name>` for [a name that has no item](graph.md#entities). */
export const EntityValue = z.object({
  type: z.literal('entity'),
  id: z.string(),
  label: z.string().optional(),
  kind: EntityKind.optional(),
  /** What else the text calls it. */
  aliases: z.array(z.string()).optional(),
  /** Where several ids are one thing, the one that stands for them all. */
  canonical: z.string().optional(),
});
export type EntityValue = z.infer<typeof EntityValue>;

/** As in Wikidata's JSON: precision 11 is a day, 10 a month, 9 a year; parts below the precision are zero. */
export const TimeValue = z.object({
  type: z.literal('time'),
  time: z.string().regex(/^[+-]\d{4,}-\d\d-\d\dT00:00:00Z$/),
  precision: z.int(),
  /** Absent for the Gregorian calendar. */
  calendarmodel: z.literal(JULIAN).optional(),
});
export type TimeValue = z.infer<typeof TimeValue>;

/** `amount` is a signed decimal, and `unit` an item id, or `1` for a plain number. */
export const QuantityValue = z.object({ type: z.literal('quantity'), amount: z.string(), unit: z.string() });
export type QuantityValue = z.infer<typeof QuantityValue>;

const StringValue = z.object({ type: z.literal('string'), value: z.string() });

export const Value = z.discriminatedUnion('type', [EntityValue, TimeValue, QuantityValue, StringValue]);
export type Value = z.infer<typeof Value>;

export const Qualifier = z.object({ property: z.string(), value: Value });
export type Qualifier = z.infer<typeof Qualifier>;
