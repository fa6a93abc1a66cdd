import { isLocal } from '../facts/identity.js';
import type { LinkedSentence, Mention, NamedEntity } from './linked-page.js';
import { ORGANISATION_WORDS, THING_WORDS, TITLES } from './person-words.js';

const isTitle = (word: string): boolean => TITLES.has(word.toLowerCase());
const namesThing = (word: string): boolean =>
  ORGANISATION_WORDS.has(word.toLowerCase()) || THING_WORDS.has(word.toLowerCase());

/** "Acme President Ana Voss" is Ana Voss, and so is "President Voss" where the text has that surname. */
export function withoutTitles(
  sentences: readonly LinkedSentence[],
  named: (name: string) => NamedEntity,
): LinkedSentence[] {
  const surnames = new Set(
    sentences.flatMap(({ text, mentions }) =>
      mentions.flatMap(({ start, end }) => {
        const [before, last] = text.slice(start, end).split(' ').slice(-2);
        return before && last && !isTitle(before) ? last : [];
      }),
    ),
  );
  const trimmed = (text: string, mention: Mention): Mention => {
    if (mention.value.type !== 'entity' || !isLocal(mention.value.id)) return mention;
    const words = text.slice(mention.start, mention.end).split(' ');
    const rest = words.slice(words.findLastIndex(isTitle) + 1);
    const name = rest.join(' ');
    const isPerson =
      /^\p{Lu}/u.test(name) && !rest.some(namesThing) && (rest.length > 1 || surnames.has(name));
    return isPerson && rest.length < words.length
      ? { start: mention.end - name.length, end: mention.end, value: named(name) }
      : mention;
  };
  return sentences.map((sentence) => ({
    ...sentence,
    mentions: sentence.mentions.map((mention) => trimmed(sentence.text, mention)),
  }));
}
