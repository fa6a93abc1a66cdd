import { opensClause } from '../linking/clauses.js';
import type { LinkedSentence, Mention } from '../linking/linked-page.js';
import { PERSON_NOUNS } from '../linking/person-words.js';
import { entityAt, tokensOf, wordAt, type Token } from '../linking/tokens.js';
import { ARTICLES, isVerb, LOCATIVES, PREPOSITIONS, wordSet } from '../text/grammar.js';

const BEFORE_PLACE = new RegExp(`^\\s*(?:${[...LOCATIVES].join('|')})`, 'i');

/**
 * The places that only happen to follow the subject. In "Voss spoke against the Tarn Dam in Orla" it may be the
 * speech that was in Orla, so the sentence does not say where the dam is.
 */
export function strayPlaces(sentence: LinkedSentence, subject: string): Mention[] {
  const [first, ...later] = sentence.mentions.flatMap(({ value }) =>
    value.type === 'entity' ? value.id : [],
  );
  if (first === subject || !later.includes(subject)) return [];
  if (!sentence.mentions.some(({ end }) => BEFORE_PLACE.test(sentence.text.slice(end)))) return [];
  const tokens = tokensOf(sentence);
  const pastArticle = (i: number, step: number): number => (ARTICLES.has(wordAt(tokens, i)) ? i + step : i);
  return tokens.flatMap((_, i) => {
    if (entityAt(tokens, i)?.id !== subject || !LOCATIVES.has(wordAt(tokens, i + 1))) return [];
    const [before, place] = [pastArticle(i - 1, -1), pastArticle(i + 2, 1)];
    const followsVerb = PREPOSITIONS.has(wordAt(tokens, before)) && isVerb(wordAt(tokens, before - 1));
    return followsVerb && entityAt(tokens, place) ? (tokens[place]?.mention ?? []) : [];
  });
}

const POSSESSIVE = /^(?:his|her|their)$/i;
const COPULAS = wordSet('is was are were');
/** Where a sentence may turn back to its subject. */
const TURNS = wordSet('; he she they when while where but before after');
const OF_KIN = new RegExp(`\\b(?:${[...PERSON_NOUNS.keys()].join('|')})s?\\b`);

const isKin = (word: string): boolean => PERSON_NOUNS.has(word) || PERSON_NOUNS.has(word.replace(/s$/, ''));

/** The token after "her", "Holm's" or "her elder" at `i`, if the subject is the owner there. */
function pastOwner(tokens: readonly Token[], i: number, subject: string): number | undefined {
  if (entityAt(tokens, i)?.id !== subject) return undefined;
  const isName = /^['’]$/.test(wordAt(tokens, i + 1));
  if (!isName && !POSSESSIVE.test(tokens[i]?.text ?? '')) return undefined;
  const next = i + (isName ? 2 + Number(wordAt(tokens, i + 2) === 's') : 1);
  return isKin(wordAt(tokens, next)) ? next : next + 1;
}

/**
 * What a sentence says of the subject's kin and colleagues: "Her father was born in Orla" does not say where she was.
 * Their names stay, as in "Her father, Ivo Holm, …" and "Her father was Ivo Holm".
 */
export function saidOfKin(sentence: LinkedSentence, subject: string): Mention[] {
  if (!OF_KIN.test(sentence.text)) return [];
  const tokens = tokensOf(sentence);
  const said: Mention[] = [];
  let state: 'own' | 'kin' | 'said' = 'own';
  tokens.forEach(({ word, text, mention }, i) => {
    const kin = pastOwner(tokens, i, subject);
    if (kin !== undefined && isKin(wordAt(tokens, kin)) && opensClause(tokens, i)) state = 'kin';
    else if (TURNS.has(word) || entityAt(tokens, i)?.id === subject) state = 'own';
    else if (state === 'kin' && isVerb(text))
      state = COPULAS.has(word) && entityAt(tokens, i + 1) ? 'own' : 'said';
    else if (mention && (state === 'said' || (state === 'kin' && mention.value.type === 'time')))
      said.push(mention);
  });
  return said;
}
