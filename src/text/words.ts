import type { Span } from './span.js';

export interface Word extends Span {
  text: string;
}

/** Dotted abbreviations and initials stay whole; every other mark is a word of its own. */
const WORD = /(?:\p{L}{1,2}\.){2,8}|(?:\p{Lu}|St|Mt|Jr|Sr|Dr|Mrs?|Ms)\.(?=[ ,])|[\p{L}\p{N}\p{M}]+|\S/gu;

export function splitWords(text: string, { start, end }: Span = { start: 0, end: text.length }): Word[] {
  return Array.from(text.slice(start, end).matchAll(WORD), (match) => ({
    text: match[0],
    start: start + match.index,
    end: start + match.index + match[0].length,
  }));
}

/** The stretches of a text that lie outside the given spans, which are in order. There is one more than spans. */
export function gapsBetween(spans: readonly Span[], length: number): Span[] {
  return [...spans, { start: length, end: length }].map((next, i) => ({
    start: spans[i - 1]?.end ?? 0,
    end: next.start,
  }));
}

export function isCapitalised(word: string): boolean {
  return /^\p{Lu}/u.test(word);
}

export function lowerWords(text: string): string[] {
  return text.toLowerCase().match(/\p{L}+/gu) ?? [];
}
