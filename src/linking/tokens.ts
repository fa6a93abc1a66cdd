import { gapsBetween, splitWords, type Word } from '../text/words.js';
import type { LinkedSentence, Mention, NamedEntity } from './linked-page.js';

/** A word, or a whole mention. */
export interface Token extends Word {
  /** A word in lower case. Empty for a mention, whose words are never the sentence's own. */
  word: string;
  mention?: Mention;
}

export function tokensOf({ text, mentions }: LinkedSentence): Token[] {
  return gapsBetween(mentions, text.length).flatMap((gap, i): Token[] => {
    const words = splitWords(text, gap).map(({ text, start, end }) => ({
      text,
      start,
      end,
      word: text.toLowerCase(),
    }));
    const mention = mentions[i];
    if (!mention) return words;
    const { start, end } = mention;
    return [...words, { start, end, text: text.slice(start, end), word: '', mention }];
  });
}

export function wordAt(tokens: readonly Token[], i: number): string {
  return tokens[i]?.word ?? '';
}

export function entityAt(tokens: readonly Token[], i: number): NamedEntity | undefined {
  const value = tokens[i]?.mention?.value;
  return value?.type === 'entity' ? (value as NamedEntity) : undefined;
}
