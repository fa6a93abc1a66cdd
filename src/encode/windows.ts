import type { Sentence } from '../../schemas/prose.js';
import { groupBy, runsOf, sum } from '../core/lists.js';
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
  sum(words.map(({ pieces }) => pieces.length));

function partsOf(sentences: PlacedWord[][]): PlacedWord[][] {
  const total = sum(sentences.map(sizeOf));
  if (total <= LONGEST) return [sentences.flat()];
  const fitting = sentences.flatMap((words) => runsOf(words, ({ pieces }) => pieces.length, LONGEST));
  // Even parts, with room for their sentences not to divide evenly, so that the last is no scrap.
  const even = total / Math.ceil(total / LONGEST) + SHARED / 8;
  return runsOf(fitting, sizeOf, Math.min(LONGEST, even)).map((run) => run.flat());
}

/** Every word is in exactly one window. Windows end with their section, so an edit moves no others. */
export function windowsOf(sentences: readonly Sentence[], tokenizer: Tokenizer): Window[] {
  let sections = 0;
  const placed = sentences.map(({ text, section, paragraph }, sentence) => ({
    section,
    paragraph,
    run: section === sentences[sentence - 1]?.section ? sections : ++sections,
    words: tokenizer.words(text).map((word): PlacedWord => ({ ...word, sentence })),
  }));
  return [...groupBy(placed, ({ run }) => run).values()].flatMap((own) => {
    const paragraphs = [...groupBy(own, ({ paragraph }) => paragraph).values()];
    const parts = paragraphs.flatMap((paragraph) => partsOf(paragraph.map(({ words }) => words)));
    const section = own[0]?.section ?? '';
    return runsOf(parts, (words) => sizeOf(words) + 1, SHARED).map((paragraphs) => ({ section, paragraphs }));
  });
}
