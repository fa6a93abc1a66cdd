import { wordSet } from '../text/grammar.js';
import type { Span } from '../text/span.js';
import { isCapitalised, type Word } from '../text/words.js';

export const MAX_NAME_WORDS = 10;

/** Small words that stand inside names. Particles also bind the words on each side into one name. */
const PARTICLES = wordSet('de da del della di du la le van von der den bin al & - –');
const CONNECTORS = new Set([...PARTICLES, ...wordSet('of the for at and ,')]);

/** Capitalised words that stand before or beside a name without being part of it. */
const NOT_NAMES = wordSet(
  'A An The This That These Those I He She It We You They His Her Its Our Their My In On At By For From To With ' +
    'As After Before During Since Until While When Where Although Though Despite Following Upon Under Born But And ' +
    'Neither Nor Not However Later Then There If Mr Mr. Mrs Mrs. Ms Ms. Dr Dr. Sir Dame Professor Rep Sen Gov ' +
    'January February March April May June July August September October November December ' +
    'Monday Tuesday Wednesday Thursday Friday Saturday Sunday',
);

export function isNameWord({ text }: Word): boolean {
  return isCapitalised(text) && !NOT_NAMES.has(text);
}

/** Whether a word that has no capital still binds its neighbours into one name: "van", "O'Neil", "No. 3 Battery". */
export function binds(words: Word[], i: number): boolean {
  const [before, word, after] = [words[i - 1], words[i], words[i + 1]];
  if (!before || !word || !after) return false;
  if (/^['’]$/.test(word.text)) return before.end === word.start && word.end === after.start;
  if (word.text === '.') return before.text === 'No' && /^\d+$/.test(after.text);
  return PARTICLES.has(word.text) || (before.text === '.' && binds(words, i - 1));
}

/** Every stretch of words that could be one proper name, for looking up. */
export function possibleNames(words: Word[]): Span[] {
  return words.flatMap((first, i) => {
    if (!isCapitalised(first.text)) return [];
    const spans: Span[] = [];
    for (const [step, last] of words.slice(i, i + MAX_NAME_WORDS).entries()) {
      if (isNameWord(last)) spans.push({ start: first.start, end: last.end });
      else if (!isCapitalised(last.text) && !CONNECTORS.has(last.text) && !binds(words, i + step)) break;
    }
    return spans;
  });
}

/** How many words from `words[from]` on make one unbroken name, such as "Ida van Tal" or "Bank of Tarn". */
export function nameLength(words: Word[], from: number): number {
  let length = 0;
  for (const [i, word] of words.slice(from, from + MAX_NAME_WORDS).entries()) {
    if (isNameWord(word)) length = i + 1;
    else if (i === 0 || !(binds(words, from + i) || word.text === 'of')) break;
  }
  return length;
}
