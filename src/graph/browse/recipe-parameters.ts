import { BadMessageError, UsageError } from '../../core/ports/errors.js';
import { normalizeTimestamp } from '../../parse/timestamp.js';
import { RECIPES } from './cookbook.js';

type Parameters = Record<string, unknown>;

function fitting(text: string, pattern: RegExp, expected: string): string {
  if (!pattern.test(text))
    throw new BadMessageError(`${JSON.stringify(text.slice(0, 60))} is not ${expected}`);
  return text;
}

const year = (text: string): number => Number(fitting(text, /^[+-]?\d+$/, 'a year such as 1880'));

/** By a parameter's name. Any other is text. */
const READERS: Record<string, (text: string) => string | number> = {
  time: normalizeTimestamp,
  day: (text) => normalizeTimestamp(text).slice(0, 10),
  first: year,
  last: year,
  property: (text) => text.replace(/^p(?=\d+$)/, 'P'),
  confidence: (text) => Number(fitting(text, /^(?:0?\.\d+|0|1(?:\.0+)?)$/, 'a number from 0 to 1')),
};

/** A recipe as it is where its rows come in pages. */
export const unlimited = (cypher: string): string => cypher.replace(/\nLIMIT \d+$/, '');

const words = (cypher: string): string => unlimited(cypher.trim()).replace(/\s+/g, ' ');

/**
 * A recipe's parameters in the types and spellings that the graph has, since a store compares any others without
 * complaint, and wrongly. Those of any other query stay as they are.
 */
export function parametersFor(cypher: string, given: Parameters = {}): Parameters {
  const recipe = RECIPES.find((one) => words(one.cypher) === words(cypher));
  const read = (name: string, value: unknown): string | number => {
    const text = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
    if (!text) throw new UsageError(`The parameter ${name} needs text or a number`);
    try {
      return READERS[name]?.(text) ?? text;
    } catch (error) {
      throw error instanceof BadMessageError
        ? new UsageError(`The parameter ${name}: ${error.message}`)
        : error;
    }
  };
  return recipe
    ? Object.fromEntries(Object.keys(recipe.parameters).map((name) => [name, read(name, given[name])]))
    : given;
}
