import type { Word } from '../text/words.js';
import { isSameEntity, type Mention, type NamedEntity } from './linked-page.js';
import { binds, isNameWord, MAX_NAME_WORDS, nameLength } from './proper-names.js';

/** What a page's unlinked words can refer to. */
export class Gazetteer {
  readonly #names = new Map<string, NamedEntity>();
  /** The length of the longest name that opens so. */
  readonly #longest = new Map<string, number>();

  /** The first entity to claim a name keeps it. */
  add(name: string, value: NamedEntity): void {
    if (this.#names.has(name)) return;
    this.#names.set(name, value);
    const opening = openingOf(name);
    this.#longest.set(opening, Math.max(name.length, this.#longest.get(opening) ?? 0));
  }

  /** The names that mean something else in `other`, or that only one of the two has. */
  differences(other: Gazetteer): string[] {
    const names = [];
    for (const [name, value] of this.#names)
      if (!isSameEntity(value, other.#names.get(name))) names.push(name);
    for (const name of other.#names.keys()) if (!this.#names.has(name)) names.push(name);
    return names;
  }

  /** The longest known name that starts at `words[from]`, with its length in words. */
  match(text: string, words: Word[], from: number): { value: NamedEntity; length: number } | undefined {
    const first = words[from];
    const longest = first && this.#longest.get(first.text.endsWith('.') ? openingOf(first.text) : first.text);
    if (!longest) return undefined;
    for (let length = Math.min(MAX_NAME_WORDS, words.length - from); length > 0; length--) {
      const { end } = words[from + length - 1]!;
      const value = end - first.start <= longest && this.#names.get(text.slice(first.start, end));
      if (value) return { value, length };
    }
    return undefined;
  }
}

/** Its first letters or else its first mark, which is all of a word that has no full stop. */
function openingOf(name: string): string {
  return /^(?:[\p{L}\p{N}\p{M}]+|.)/u.exec(name)?.[0] ?? '';
}

export interface NameContext {
  gazetteer: Gazetteer;
  /** The words that the page writes in lower case. */
  commonWords: Set<string>;
  /** The words that are names even where they open a sentence alone. */
  openers?: Set<string>;
  local: (name: string) => NamedEntity;
}

/** Whether a word is a name's, given that any word has a capital at the start of a sentence. */
function opensName(words: Word[], i: number, commonWords: Set<string>): boolean {
  const [word, next] = [words[i], words[i + 1]];
  if (!word || !isNameWord(word)) return false;
  if (word.text === 'No' && next?.text === '.') return nameLength(words, i) > 1;
  if (word.start > 0) return true;
  // "Ida van Tal" is a name, but "Paris-based" and "Members of Parliament" are none.
  const goesOn =
    next !== undefined && (isNameWord(next) || (binds(words, i + 1) && nameLength(words, i) > 1));
  return goesOn && !commonWords.has(word.text.toLowerCase());
}

/** The mentions among words that no link or date covers: known names first, then any other proper name. */
export function findPlainMentions(text: string, words: Word[], context: NameContext): Mention[] {
  const { gazetteer, commonWords } = context;
  const mentions: Mention[] = [];
  for (let i = 0; i < words.length;) {
    const known = gazetteer.match(text, words, i);
    const next = words[i + 1];
    // "Tarn" is not meant in "Tarn Gazette", but "Liberal" is in "Liberal Ivo Lenk".
    const partOfName =
      known?.length === 1 &&
      opensName(words, i, commonWords) &&
      next !== undefined &&
      isNameWord(next) &&
      (gazetteer.match(text, words, i + 1)?.length ?? 0) < 2;
    let length = known && !partOfName ? known.length : 0;
    const value = length ? known?.value : undefined;
    const isOpener = words[i]?.start === 0 && context.openers?.has(words[i]?.text ?? '');
    if (!length && (isOpener || opensName(words, i, commonWords)))
      length = unknownNameLength(text, words, i, gazetteer);
    const [first, last] = [words[i], words[i + length - 1]];
    if (length && first && last) {
      const name = text.slice(first.start, last.end);
      mentions.push({ start: first.start, end: last.end, value: value ?? context.local(name) });
    }
    i += length || 1;
  }
  return mentions;
}

/** An unknown name ends where a known name of several words begins, as in "Chairman Ivo Lenk". */
function unknownNameLength(text: string, words: Word[], from: number, gazetteer: Gazetteer): number {
  const length = nameLength(words, from);
  for (let i = 1; i < length; i++) {
    const known = gazetteer.match(text, words, from + i)?.length ?? 0;
    if (known >= 2) return nameLength(words.slice(from, from + i), 0);
  }
  return length;
}
