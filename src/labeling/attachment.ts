import type { LinkedSentence, Mention } from '../linking/linked-page.js';
import { entityAt, tokensOf, wordAt } from '../linking/tokens.js';
import { ARTICLES, isVerb, LOCATIVES, PREPOSITIONS } from '../text/grammar.js';

/**
 * The places that only happen to follow the subject. In "Voss spoke against the Tarn Dam in Orla" it may be the
 * speech that was in Orla, so the sentence does not say where the dam is.
 */
export function strayPlaces(sentence: LinkedSentence, subject: string): Mention[] {
  const [first, ...later] = sentence.mentions.flatMap(({ value }) =>
    value.type === 'entity' ? value.id : [],
  );
  if (first === subject || !later.includes(subject)) return [];
  const tokens = tokensOf(sentence);
  const pastArticle = (i: number, step: number): number => (ARTICLES.has(wordAt(tokens, i)) ? i + step : i);
  return tokens.flatMap((_, i) => {
    if (entityAt(tokens, i)?.id !== subject || !LOCATIVES.has(wordAt(tokens, i + 1))) return [];
    const [before, place] = [pastArticle(i - 1, -1), pastArticle(i + 2, 1)];
    const followsVerb = PREPOSITIONS.has(wordAt(tokens, before)) && isVerb(wordAt(tokens, before - 1));
    return followsVerb && entityAt(tokens, place) ? (tokens[place]?.mention ?? []) : [];
  });
}
