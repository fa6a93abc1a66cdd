import { deburr } from 'es-toolkit/string/deburr';
import type { EntityNode } from '../../schemas/graph.js';
import type { Span } from '../core/span.js';

/** No name is longer, and normalizing a run of combining marks takes quadratic time. */
const LONGEST_NAME = 1024;
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*[+#]*/gu;
/** Most words are, and need none of the work that follows. */
const PLAIN_WORD = /^[A-Za-z0-9]{1,64}$/;

export interface NameWord extends Span {
  /** In lower case, with no accent. */
  key: string;
}

/** Any mark parts words, so "O’Rourke" has two. */
export function nameWords(text: string): NameWord[] {
  return [...text.slice(0, LONGEST_NAME).matchAll(WORD)].flatMap(({ 0: word, index }) => {
    const key = deburr(word.normalize('NFKD'))
      .toLowerCase()
      .replace(/[^\p{L}\p{N}+#]/gu, '');
    return key ? { key, start: index, end: index + word.length } : [];
  });
}

/** Words that only a mark parts are there joined as well, since people type "ORourke" and "ACDC". */
export function entityWords({ label, aliases }: Pick<EntityNode, 'label' | 'aliases'>): string {
  const words = [label ?? '', ...aliases]
    .flatMap((name) => name.split(/\s/))
    .flatMap((run) => {
      if (PLAIN_WORD.test(run)) return run.toLowerCase();
      const keys = nameWords(run).map(({ key }) => key);
      return [...keys, keys.join('')];
    });
  return ` ${[...new Set(words)].filter(Boolean).join(' ')} `;
}

/** The Cypher condition that each word of the text begins a word of the entity bound to `variable`. */
export function isNamedLike(
  variable: string,
  text: string,
): { condition: string; parameters: Record<string, string> } {
  const parameters = Object.fromEntries(nameWords(text).map(({ key }, n) => [`word${n}`, ` ${key}`]));
  const conditions = Object.keys(parameters).map((name) => `${variable}.words CONTAINS $${name}`);
  return { condition: `(${conditions.join(' AND ') || 'false'})`, parameters };
}
