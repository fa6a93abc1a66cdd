import type { Kind } from '../../../schemas/encoder.js';
import type { Language } from '../../core/language.js';
import { INVISIBLE } from '../../core/unicode.js';
import { daysIn, type Days } from '../date-bounds.js';
import { nameWords, type NameWord } from '../name-words.js';
import type { Lexicon } from './lexicon.js';

export interface QuestionWord extends NameWord {
  /** How much it says, from 0 to 1. */
  rarity: number;
  /** What it adds to a name that has it. */
  weight: number;
}

/** What was typed, be it only a name. */
export interface Question {
  text: string;
  words: QuestionWord[];
  askedKinds: Kind[];
  /** Those of the date that it names. */
  days?: Days;
}

const WEIGHT = { any: 0.05, capital: 0.5 };

export function questionOf(given: string, lexicon: Lexicon, language: Language): Question {
  const text = given.replace(/\s+/g, ' ').replace(INVISIBLE, '').trim();
  const words = nameWords(text).map((word, n) => {
    const rarity = lexicon.rarity(word.key);
    // A sentence's first word has a capital whatever it is.
    const capital = /^\p{Lu}/u.test(text.slice(word.start)) ? Math.min(WEIGHT.capital, n ? 1 : rarity) : 0;
    return { ...word, rarity, weight: WEIGHT.any + rarity + capital };
  });
  const [time] = language.datesIn(text).flatMap((span) => language.timeAt(text, span)?.value ?? []);
  return { text, words, askedKinds: language.askedKinds(text), days: time && daysIn(time) };
}
