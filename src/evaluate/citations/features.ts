import { range } from '../../core/lists.js';

export const isPunctuation = (token: string): boolean => !/[\p{L}\p{N}]/u.test(token);

export const isYear = (token: string): boolean => /^(19|20)\d\d$/.test(token);

function shapeOf(token: string): string {
  if (isYear(token)) return 'year';
  if (/^\p{Lu}$/u.test(token)) return 'initial';
  return token
    .replace(/\p{Lu}+/gu, 'A')
    .replace(/\p{Ll}+/gu, 'a')
    .replace(/\d+/g, '0');
}

/** For each token, the `[start, end]` of its phrase: the words up to a mark that may end a field, and those marks. */
export function phrasesOf(tokens: readonly string[]): [number, number][] {
  const phrases: [number, number][] = [];
  let [phrase, isClosed]: [[number, number], boolean] = [[0, 0], false];
  tokens.forEach((token, i) => {
    if ((isClosed && !isPunctuation(token)) || /^[([]$/.test(token)) [phrase, isClosed] = [[i, i], false];
    isClosed ||= /^[.,;:?)\]]$/.test(token);
    phrase[1] = i + 1;
    phrases.push(phrase);
  });
  return phrases;
}

/** Words, shapes and places. No list of names or terms helps, as it would stand in for the constraints. */
export function tokenFeatures(tokens: readonly string[]): string[][] {
  const [words, shapes] = [tokens.map((token) => token.toLowerCase()), tokens.map(shapeOf)];
  const phrases = phrasesOf(tokens);
  const firstLong = phrases.find(([start, end]) => end - start > 4)?.[0] ?? tokens.length;
  return phrases.map(([start, end], i) => {
    const inPhrase = range(end - start)
      .map((j) => start + j)
      .filter((j) => !isPunctuation(words[j]!));
    const kinds = [...new Set(inPhrase.map((j) => shapes[j]))];
    return [
      'bias',
      `word ${words[i]}`,
      `stem ${words[i]!.slice(0, 4)}`,
      `shape ${shapes[i]}`,
      `eighth ${Math.floor((8 * i) / tokens.length)}`,
      `third ${Math.floor((3 * i) / tokens.length)}`,
      ...[-2, -1, 1, 2].map((by) => `shape ${by} ${shapes[i + by]}`),
      ...[-1, 1].map((by) => `word ${by} ${words[i + by]}`),
      `phrase of ${Math.min(5, inPhrase.length)}`,
      `phrase ${kinds.sort().join()}`,
      `stem ${words[inPhrase[0] ?? i]!.slice(0, 4)}`,
      `stem ${words[inPhrase.at(-1) ?? i]!.slice(0, 4)}`,
      `first long phrase ${Math.sign(start - firstLong)}`,
    ];
  });
}
