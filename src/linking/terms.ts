import type { Entity } from '../../schemas/entity.js';
import { byIdentity } from '../memo.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import {
  ARTICLES,
  CONJUNCTIONS,
  isAdverb,
  isPossessivePronoun,
  isVerb,
  PREPOSITIONS,
} from '../text/grammar.js';
import type { Word } from '../text/words.js';
import type { MarkedSentence } from './marked-sentences.js';
import type { Scan } from './scan.js';

const isContentWord = ({ text }: Word): boolean =>
  /^\p{Ll}{3,}$/u.test(text) &&
  ![ARTICLES, PREPOSITIONS, CONJUNCTIONS].some((words) => words.has(text)) &&
  !(isVerb(text) || isAdverb(text) || isPossessivePronoun(text));

/** Two content words, side by side or joined by a hyphen or "and". One alone has too many senses. */
function possibleTerms(text: string, words: readonly Word[]): string[] {
  const isContent = words.map(isContentWord);
  return words.flatMap(({ start }, i) => {
    const last = /^(?:-|and)$/.test(words[i + 1]?.text ?? '') ? i + 2 : i + 1;
    return isContent[i] && isContent[last] ? [text.slice(start, words[last]?.end)] : [];
  });
}

/** Each with the title that it would have. */
const termsIn = byIdentity(({ text, gaps }: Scan) =>
  gaps
    .flatMap((words) => possibleTerms(text, words))
    .map((term) => ({ term, title: term.charAt(0).toUpperCase() + term.slice(1) })),
);

/** The unlinked common terms, such as "lung cancer", that are an article's title but for its first capital. */
export async function lookUpTerms(
  sentences: readonly MarkedSentence[],
  kb: KnowledgeBase,
): Promise<Map<string, Entity>> {
  const byTitle = new Map<string, string>();
  for (const { scan } of sentences) for (const { title, term } of termsIn(scan)) byTitle.set(title, term);
  const ids = await kb.offline.itemsByTitle(byTitle.keys());
  const items = await kb.entities(new Set([...ids.values()].flatMap((id) => id ?? [])));
  const found = new Map<string, Entity>();
  for (const [title, term] of byTitle) {
    const item = items.get(ids.get(title) ?? '');
    if (item) found.set(term, item);
  }
  return found;
}
