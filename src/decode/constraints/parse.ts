import { z } from 'zod';
import { CLASS_RELATIONS, type Bound, type Constraint } from '../../../schemas/constraint.js';
import { isWikidataProperty } from '../../core/relations.js';
import { isBefore, PRECISION, yearOf } from '../../core/time.js';
import { findTimes } from '../../lang/en/times.js';
import { STRENGTH } from './strengths.js';

const EXAMPLE = '{"property": "P19", "type": "single-value", "strength": 5}';

function id(letter: 'P' | 'Q'): z.ZodType<string> {
  const error = `must be ${letter === 'P' ? 'a property id, such as "P19"' : 'an item id, such as "Q515"'}`;
  return z
    .string({ error })
    .trim()
    .toUpperCase()
    .regex(new RegExp(`^${letter}[1-9]\\d*$`), { error });
}

const ids = (letter: 'P' | 'Q'): z.ZodArray<z.ZodType<string>> =>
  z.array(id(letter), { error: 'must be a list of ids' });

function boundOf(written: number | string): Bound | undefined {
  const text = String(written).trim();
  if (/^[\d.e+-]+$/i.test(text) && Number.isFinite(Number(text)))
    return { type: 'quantity', amount: text.replace(/^(?=[\d.])/, '+'), unit: '1' };
  const time = findTimes(text).find(({ start, end }) => end - start === text.length)?.value;
  // In prose 03/04/1900 is read as its year, since its month is unknown. A bound must not widen so.
  return time?.precision === PRECISION.year && /\d\D+\d/.test(text) ? undefined : time;
}

const BOUND_ERROR = 'must be a number, or a date such as "1900-01-31" or "31 January 1900"';
const bound = z
  .union([z.number(), z.string()], { error: BOUND_ERROR })
  .transform(boundOf)
  .refine((value) => value !== undefined, { error: BOUND_ERROR })
  .optional();

function isEmptyRange(min?: Bound, max?: Bound): boolean {
  if (min?.type === 'quantity' && max?.type === 'quantity') return Number(max.amount) < Number(min.amount);
  const [first, last] = [min, max].map((bound) => (bound?.type === 'quantity' ? yearOf(bound) : bound));
  return first !== undefined && last !== undefined && isBefore(last, first);
}

const STRENGTH_ERROR = 'must be a number from 0 to 1000, or "hard"';
const PROPERTY_ERROR = 'must be a property id, such as "P19", or a relation of --kb';
const common = {
  property: z
    .string({ error: PROPERTY_ERROR })
    .trim()
    .min(1, { error: PROPERTY_ERROR })
    .transform((name) => name.replace(/^p(?=\d+$)/, 'P')),
  strength: z
    .union([z.number(), z.literal('hard').transform(() => STRENGTH.mandatory)], { error: STRENGTH_ERROR })
    .refine((strength) => strength >= 0 && strength <= 1000, { error: STRENGTH_ERROR })
    .default(STRENGTH.usual),
  exceptions: ids('Q').optional(),
};
const classes = { classes: ids('Q').default([]), relation: z.enum(CLASS_RELATIONS).default('instance') };

/** An entry of strength 0 only lifts a constraint, so it needs no arguments. */
const Entry = z
  .discriminatedUnion('type', [
    z.strictObject({ ...common, type: z.literal('subject-type'), ...classes }),
    z.strictObject({ ...common, type: z.literal('value-type'), ...classes }),
    z.strictObject({ ...common, type: z.literal('single-value'), separators: ids('P').default([]) }),
    z.strictObject({ ...common, type: z.literal('allowed-qualifiers'), qualifiers: ids('P').optional() }),
    z.strictObject({ ...common, type: z.literal('range'), min: bound, max: bound }),
    z.strictObject({ ...common, type: z.literal('start-before-end'), end: id('P').default('') }),
    z.strictObject({ ...common, type: z.literal('nothing-before') }),
    z.strictObject({ ...common, type: z.literal('one-owner') }),
  ])
  .superRefine((entry, context) => {
    const refuse = (message: string): void => context.addIssue({ code: 'custom', message });
    if (!entry.strength) return;
    if ('classes' in entry && !entry.classes.length) refuse('it needs "classes", such as ["Q515"]');
    if (entry.type === 'allowed-qualifiers' && !entry.qualifiers)
      refuse('it needs "qualifiers", which may be []');
    if ('end' in entry && !entry.end) refuse('it needs the property that is the "end"');
    if (entry.type === 'range' && !entry.min && !entry.max) refuse('it needs a "min" or a "max"');
    if (entry.type === 'range' && isEmptyRange(entry.min, entry.max)) refuse('its "min" is above its "max"');
  });

/** Names and keywords may be in any letter case, and "Single value" is `single-value`. */
function tidied(json: object): object {
  return Object.fromEntries(
    Object.entries(json).map(([written, value]: [string, unknown]) => {
      const key = written.trim().toLowerCase();
      const isKeyword = typeof value === 'string' && ['type', 'relation', 'strength'].includes(key);
      return [
        key,
        isKeyword
          ? value
              .trim()
              .toLowerCase()
              .replace(/[\s_]+/g, '-')
          : value,
      ];
    }),
  );
}

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** One entry of a user's constraints. An error says what is wrong with it. */
export function parseConstraint(line: string, relations: readonly string[] = []): Constraint {
  const json = parseJson(line);
  if (typeof json !== 'object' || !json || Array.isArray(json))
    throw new Error(`each constraint must be one JSON object on one line, such as ${EXAMPLE}`);
  const { data, error } = Entry.safeParse(tidied(json));
  if (data && !isWikidataProperty(data.property) && !relations.includes(data.property))
    throw new Error(`"property" ${PROPERTY_ERROR}`);
  if (data?.type === 'allowed-qualifiers')
    return { ...data, qualifiers: data.qualifiers ?? [], source: 'user' };
  if (data) return { ...data, source: 'user' };
  const { path: [field] = [], message = '' } = error.issues[0] ?? {};
  const types = Entry.options.map(({ shape }) => shape.type.value).join(', ');
  if (field === 'type') throw new Error(`"type" must be one of: ${types}`);
  throw new Error(field ? `"${String(field)}"${message.startsWith('must') ? '' : ':'} ${message}` : message);
}
