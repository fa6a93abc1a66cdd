import type { Changes } from '../address.js';

/** Sets a query's parameters apart from the address's own. */
const PREFIX = 'p.';

/** A parameter's text is JSON where it can be, and else a string. */
export function parameterOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export const parameterText = (value: string | number): string =>
  parameterOf(String(value)) === value ? String(value) : JSON.stringify(value);

export function textsIn(params: URLSearchParams): Record<string, string> {
  const own = [...params].filter(([name]) => name.startsWith(PREFIX));
  return Object.fromEntries(own.map(([name, text]) => [name.slice(PREFIX.length), text]));
}

/** As a list, an empty text stays in the address, where it keeps an example from filling its field again. */
export const textChanges = (texts: Record<string, string>): Changes =>
  Object.fromEntries(Object.entries(texts).map(([name, text]) => [PREFIX + name, [text]]));
