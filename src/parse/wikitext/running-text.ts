import { Memo } from '../../core/memo.js';
import type { RunningText } from '../paragraph.js';
import { markBold } from './bold.js';
import { tidyInline } from './inline.js';
import { citationMark, citationNumber, CITATIONS, LINK_END, TARGET, unmark } from './marks.js';

export interface WikitextProse {
  body: RunningText;
  /** For each number of the body's notes, that of the footnote in its piece. */
  footnotes: number[];
}

const LETTERS = /[\p{L}\p{N}]+/gu;
const NUMBERED_MARKS = new RegExp(`${TARGET}(\\d+)${LINK_END}|${CITATIONS.source}`, 'gu');

/**
 * Finds each citation's place in `text`. Marks would keep punctuation from being tidied, so `cited` is the same
 * paragraph read once more with them left in, and the two are matched by their letters.
 */
function placeCitations(text: string, cited: string): RunningText['notes'] {
  const words = text.match(LETTERS) ?? [];
  let [read, owed, next, at, end] = [0, 0, 0, 0, 0];
  return Array.from(cited.matchAll(CITATIONS), ({ 0: mark, index }) => {
    for (const word of cited.slice(read, index).match(LETTERS) ?? []) owed += word.length;
    read = index;
    // Finding each word again is far quicker than `matchAll`.
    for (let word; owed > 0 && (word = words[next++]); owed -= word.length) {
      at = text.indexOf(word, end);
      end = at + word.length;
    }
    return { at, number: citationNumber(mark) };
  });
}

function read(lines: string[], titles: string[]): RunningText {
  const cited = lines.map(markBold).join(' ');
  const bare = cited.replace(CITATIONS, '');
  const { text, links, bold, gaps } = unmark(tidyInline(bare), titles);
  const notes = bare === cited ? [] : placeCitations(text, unmark(tidyInline(cited), []).text);
  return { text, links, bold, gaps, notes };
}

const bodies = new Memo<RunningText>();

/**
 * Reads a paragraph's marked lines. Its marks are numbered afresh first, so that it need not be read again after an
 * edit elsewhere in its piece.
 */
export function readRunningText(lines: readonly string[], pieceTitles: readonly string[]): WikitextProse {
  const titles: string[] = [];
  const numbers = new Map<string, number>();
  const renumber = (mark: string, target?: string): string => {
    if (target) return `${TARGET}${titles.push(pieceTitles[Number(target)] ?? '') - 1}${LINK_END}`;
    return citationMark(numbers.get(mark) ?? numbers.set(mark, numbers.size).size - 1);
  };
  // A title holds neither a line break nor a bar.
  const key = `${lines.join('\n').replace(NUMBERED_MARKS, renumber)}\n${titles.join('|')}`;
  const body = bodies.get(key, (own) => read(own.split('\n').slice(0, -1), titles));
  return { body, footnotes: Array.from(numbers.keys(), citationNumber) };
}
