import { z } from 'zod';
import { QuantityValue, TimeValue } from './value.js';

const common = {
  /** It binds this property wherever it stands: in a triple, or as a qualifier. */
  property: z.string(),
  /** What breaking it costs, in log-odds. */
  strength: z.number().min(0),
  /** The subjects that it does not bind. */
  exceptions: z.array(z.string()).optional(),
  source: z.enum(['user', 'wikidata', 'time', 'text', 'seen']),
};

/** How an item must stand to a class. All but `direct` climb "subclass of". */
export const CLASS_RELATIONS = ['instance', 'subclass', 'either', 'direct'] as const;

const classes = { classes: z.array(z.string()), relation: z.enum(CLASS_RELATIONS) };

const Bound = z.discriminatedUnion('type', [TimeValue, QuantityValue]);
export type Bound = z.infer<typeof Bound>;

export const Constraint = z.discriminatedUnion('type', [
  z.object({ ...common, type: z.literal('subject-type'), ...classes }),
  z.object({ ...common, type: z.literal('value-type'), ...classes }),
  /** Two values may stand together where they differ in a separating qualifier. */
  z.object({ ...common, type: z.literal('single-value'), separators: z.array(z.string()) }),
  z.object({ ...common, type: z.literal('allowed-qualifiers'), qualifiers: z.array(z.string()) }),
  z.object({ ...common, type: z.literal('range'), min: Bound.optional(), max: Bound.optional() }),
  z.object({ ...common, type: z.literal('start-before-end'), end: z.string() }),
  z.object({ ...common, type: z.literal('nothing-before') }),
  /** One mention of the qualifier's value belongs to one fact. */
  z.object({ ...common, type: z.literal('one-owner') }),
]);
export type Constraint = z.infer<typeof Constraint>;
export type ConstraintOf<Type extends Constraint['type']> = Extract<Constraint, { type: Type }>;
