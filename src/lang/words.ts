import { byText } from '../core/memo.js';
import type { Span } from '../core/span.js';

export interface Word extends Span {
  text: string;
}

/** Dotted abbreviations and initials stay whole; every other mark is a word of its own. */
const WORD = /(?:\p{L}{1,2}\.){2,8}|(?:\p{Lu}|St|Mt|Jr|Sr|Dr|Mrs?|Ms)\.(?=[ ,])|[\p{L}\p{N}\p{M}]+|\S/gu;

export function splitWords(text: string, { start, end }: Span = { start: 0, end: text.length }): Word[] {
  const stretch = text.slice(start, end);
  let read = 0;
  // Only spaces lie between words, and finding each again is far quicker than `matchAll`.
  return (stretch.match(WORD) ?? []).map((word) => {
    read = stretch.indexOf(word, read) + word.length;
    return { text: word, start: start + read - word.length, end: start + read };
  });
}

/** The stretches of a text that lie outside the given spans, which are in order. There is one more than spans. */
export function gapsBetween(spans: readonly Span[], length: number): Span[] {
  return [...spans, { start: length, end: length }].map((next, i) => ({
    start: spans[i - 1]?.end ?? 0,
    end: next.start,
  }));
}

export function isCapitalised(word: string): boolean {
  const first = word.charCodeAt(0);
  return first < 128 ? first >= 65 && first <= 90 : /^\p{Lu}/u.test(word);
}

export const lowerWords = byText((text): readonly string[] => text.toLowerCase().match(/\p{L}+/gu) ?? []);
