import { UsageError } from '../core/ports/errors.js';

const WORD = /^(?:\$?[\p{L}\p{N}_]+|\S)/u;

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

export function lineAt(cypher: string, index: number): number {
  return cypher.slice(0, index).split('\n').length;
}

/** Names the first word from `index` on, and its line. */
export function placeAt(cypher: string, index: number): string {
  const rest = cypher.slice(index).trimStart();
  const word = WORD.exec(rest)?.[0];
  return word
    ? `"${word}" in line ${lineAt(cypher, cypher.length - rest.length)}`
    : `its end, in line ${lineAt(cypher, cypher.trimEnd().length)}`;
}

/** For a store that names a word, and does not say where it is. */
export function placeOfWord(cypher: string, word: string): string | undefined {
  const tokens = [...cypher.matchAll(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\$?[\p{L}\p{N}_]+/gsu)];
  const exact = tokens.filter(([token]) => token === word);
  // The name of a function comes back in capitals.
  const found = exact.length ? exact : tokens.filter(([token]) => token.toUpperCase() === word);
  const lines = new Set(found.map(({ index }) => lineAt(cypher, index)));
  return found[0] && `"${found[0][0]}" in line ${[...lines].join(' or ')}`;
}

export function queryFailure(reason: string, place?: string): UsageError {
  return new UsageError(`the query failed${place ? ` at ${place}` : ''}: ${oneLine(reason)}`);
}
