import type { Citation } from '../../../schemas/prose.js';
import { at } from '../../lists.js';
import { byValue } from '../../memo.js';
import type { Paragraph } from '../paragraph.js';
import { markBold, tidyInline } from './inline.js';
import { citationMark, citationNumber, CITATIONS, LINK_END, TARGET, unmark } from './marks.js';

export type RunningText = Omit<Paragraph, 'section'>;

const LETTERS = /[\p{L}\p{N}]+/gu;
const NUMBERED_MARKS = new RegExp(`${TARGET}(\\d+)${LINK_END}|${CITATIONS.source}`, 'gu');

/**
 * Finds each citation's place in `text`. Marks would keep punctuation from being tidied, so `cited` is the same
 * paragraph read once more with them left in, and the two are matched by their letters.
 */
function placeCitations(text: string, cited: string): { at: number; number: number }[] {
  const words = text.matchAll(LETTERS);
  let [read, owed, at] = [0, 0, 0];
  return Array.from(cited.matchAll(CITATIONS), ({ 0: mark, index }) => {
    for (const [word] of cited.slice(read, index).matchAll(LETTERS)) owed += word.length;
    read = index;
    for (let word; owed > 0 && (word = words.next().value); owed -= word[0].length) at = word.index;
    return { at, number: citationNumber(mark) };
  });
}

const tidied = byValue((lines: string[], titles: string[]) => {
  const cited = lines.map(markBold).join(' ');
  const bare = cited.replace(CITATIONS, '');
  const paragraph = unmark(tidyInline(bare), titles);
  const places = bare === cited ? [] : placeCitations(paragraph.text, unmark(tidyInline(cited), []).text);
  return { paragraph, places };
});

/**
 * Reads a paragraph's marked lines. Its marks are numbered afresh first, so that it need not be read again after an
 * edit elsewhere on the page.
 */
export function readRunningText(
  lines: readonly string[],
  page: { titles: readonly string[]; sources: readonly (Citation | undefined)[] },
): RunningText {
  const titles: string[] = [];
  const numbers = new Map<string, number>();
  const renumber = (mark: string, target?: string): string => {
    if (target) return `${TARGET}${titles.push(page.titles[Number(target)] ?? '') - 1}${LINK_END}`;
    return citationMark(numbers.get(mark) ?? numbers.set(mark, numbers.size).size - 1);
  };
  const renumbered = lines.map((line) => line.replace(NUMBERED_MARKS, renumber));
  const { paragraph, places } = tidied(renumbered, titles);
  if (!places.length) return paragraph;
  const marks = [...numbers.keys()];
  const citations = places.flatMap((place) => {
    const citation = page.sources[citationNumber(at(marks, place.number))];
    return citation ? [{ at: place.at, citation }] : [];
  });
  return { ...paragraph, citations };
}
