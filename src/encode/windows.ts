import type { Sentence } from '../../schemas/prose.js';
import { at, flatten, groupBy, runsOf, sum } from '../core/lists.js';
import type { Tokenizer, TokenizedWord } from './tokenizer.js';

export interface PlacedWord extends TokenizedWord {
  sentence: number;
}

/** A paragraph or a few of one section, which the encoder reads at once. */
export interface Window {
  section: string;
  paragraphs: PlacedWord[][];
}

/** In word pieces. Paragraphs share a window up to the first, and one is cut only past the second. */
const [SHARED, LONGEST] = [256, 448];

export const sizeOf = (words: readonly TokenizedWord[]): number =>
  words.reduce((size, { pieces }) => size + pieces.length, 0);

/** What a sentence that is too long for a window says first is said again before each later part of it, up to this size. */
const OPENING = 48;

/** Such a sentence is a list. It is cut at commas, and its opening says what the items are. */
function cut(words: PlacedWord[], text: string): PlacedWord[][] {
  if (sizeOf(words) <= LONGEST) return [words];
  let commas = 0;
  const items = [
    ...groupBy(words, ({ start }) => (/[,;]/.test(text.charAt(start)) ? commas++ : commas)).values(),
  ];
  const opening = items.length > 1 && sizeOf(at(items, 0)) <= OPENING ? items.shift()! : [];
  const fitting = items.flatMap((item) => runsOf(item, ({ pieces }) => pieces.length, LONGEST - OPENING));
  return runsOf(fitting, sizeOf, LONGEST - OPENING).map((run) => [...opening, ...run.flat()]);
}

function partsOf(sentences: { words: PlacedWord[]; text: string }[]): PlacedWord[][] {
  const fitting = sentences.flatMap(({ words, text }) => cut(words, text));
  const total = sum(fitting.map(sizeOf));
  if (total <= LONGEST) return [flatten(fitting)];
  // Even parts, with room for their sentences not to divide evenly, so that the last is no scrap.
  const even = total / Math.ceil(total / LONGEST) + SHARED / 8;
  return runsOf(fitting, sizeOf, Math.min(LONGEST, even)).map((run) => run.flat());
}

/** The numbers of the sentences of each run that has one heading. */
export function sectionsOf(sentences: readonly Sentence[]): number[][] {
  let runs = 0;
  const runOf = (n: number): number =>
    at(sentences, n).section === sentences[n - 1]?.section ? runs : ++runs;
  return [...groupBy(sentences.keys(), runOf).values()];
}

/** Of the sentences with these numbers, which are one section. */
export function sectionWindows(
  sentences: readonly Sentence[],
  numbers: number[],
  tokenizer: Tokenizer,
): Window[] {
  const placed = (sentence: number): { words: PlacedWord[]; text: string } => {
    const { text } = at(sentences, sentence);
    const words = tokenizer
      .words(text)
      .map(({ start, end, pieces, shape }) => ({ start, end, pieces, shape, sentence }));
    return { words, text };
  };
  const paragraphs = [...groupBy(numbers, (n) => at(sentences, n).paragraph).values()];
  const parts = paragraphs.flatMap((own) => partsOf(own.map(placed)));
  const { section } = at(sentences, at(numbers, 0));
  return runsOf(parts, (words) => sizeOf(words) + 1, SHARED).map((paragraphs) => ({ section, paragraphs }));
}

/** Every word is in a window. Windows end with their section, so an edit moves no others. */
export function windowsOf(sentences: readonly Sentence[], tokenizer: Tokenizer): Window[] {
  return sectionsOf(sentences).flatMap((numbers) => sectionWindows(sentences, numbers, tokenizer));
}
