import { STATE_WIDTH } from '../core/encoder.js';
import { at } from '../core/lists.js';
import type { Span } from '../core/span.js';
import type { LaidOut } from './input.js';

/** What the encoder's fourth layer made of one sentence. */
export interface SentenceStates {
  /** The same for the same states. */
  key: string;
  /** For each piece, where its word stands in the sentence. */
  words: Span[];
  states: Int8Array;
}

/** By sentence. */
export type PageStates = ReadonlyMap<number, SentenceStates>;

/** In word pieces. A longer sentence is a list or a parsing accident, and may even span windows. */
const LONGEST = 192;
const LONGEST_TEXT = 8 * LONGEST;

export function sentenceStates(
  { sentences, words: byPiece }: LaidOut,
  { key, states }: Omit<SentenceStates, 'words'>,
  textOf: (sentence: number) => string,
): [number, SentenceStates][] {
  return [...sentences].flatMap(([sentence, own]): [number, SentenceStates][] => {
    const [opening, closing] = [at(own, 0), at(own, own.length - 1)];
    const text = textOf(sentence);
    const isWhole = !text.slice(0, opening.start).trim() && !text.slice(closing.end).trim();
    if (!isWhole || text.length > LONGEST_TEXT || closing.last - opening.first >= LONGEST) return [];
    const words = byPiece.slice(opening.first, closing.last + 1) as Span[];
    const rows = states.subarray(opening.first * STATE_WIDTH, (closing.last + 1) * STATE_WIDTH);
    return [[sentence, { key: `${key} ${opening.first}`, words, states: rows }]];
  });
}
