import { z } from 'zod';
import { Kind } from './encoder.js';
import { Qualifier, Value } from './value.js';

export const Statement = z.object({
  property: z.string(),
  value: Value,
  qualifiers: z.array(Qualifier),
  /** The properties of its other qualifiers: "unknown value", "no value", or of a type that is not read. */
  unread: z.array(z.string()).optional(),
});
export type Statement = z.infer<typeof Statement>;

/** An item or a property of the knowledge base, cut down to what factstream reads. */
export const Entity = z.object({
  id: z.string(),
  /** The English label, or else the `mul` one. */
  label: z.string().optional(),
  aliases: z.array(z.string()),
  /** Where the user's tables say. */
  kind: Kind.optional(),
  /** The title of its article on the wiki that is read. */
  title: z.string().optional(),
  /** Those that have a value and are not deprecated. */
  statements: z.array(Statement),
  deprecated: z.array(Statement.pick({ property: true, value: true })).optional(),
  /** The properties of its other statements: "unknown value", "no value", or of a type that is not read. */
  unread: z.array(z.string()).optional(),
});
export type Entity = z.infer<typeof Entity>;
