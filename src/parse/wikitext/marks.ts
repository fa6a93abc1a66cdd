import type { RunningText } from '../paragraph.js';

/**
 * While wikitext is rewritten, Unicode noncharacters mark its spans, so that they move with the text.
 * A link is `LINK label TARGET index LINK_END`, where the index is that of its title in a list.
 */
export const LINK = '\uFDD0';
export const TARGET = '\uFDD1';
export const LINK_END = '\uFDD2';
export const BOLD = '\uFDD3';
export const BOLD_END = '\uFDD4';
/** A template that we cannot render. */
export const GAP = '\uFDD5';
/** Something dropped, which still keeps the apostrophes on either side of it apart. */
export const NOTHING = '\uFDD6';

/** A citation is one character of the last private plane, by its number. */
const FIRST_CITATION = 0x100000;
export const MAX_CITATIONS = 10_000;
export const CITATIONS = /[\u{100000}-\u{10270F}]/gu;
export const citationMark = (number: number): string => String.fromCodePoint(FIRST_CITATION + number);
export const citationNumber = (mark: string): number => (mark.codePointAt(0) ?? 0) - FIRST_CITATION;

export interface Rewritten {
  text: string;
  /** Markup was still open at the end, so what follows might change how it reads. */
  isOpen: boolean;
}

const MARKS = /\uFDD1(\d+)\uFDD2|[\uFDD0-\uFDD6]/g;

export function stripMarks(marked: string): string {
  return marked.replace(MARKS, '').replace(CITATIONS, '');
}

/** Turns marks into spans, and runs of spaces into one. */
export function unmark(marked: string, titles: readonly string[]): Omit<RunningText, 'notes'> {
  const { links, bold, gaps }: Omit<RunningText, 'notes' | 'text'> = { links: [], bold: [], gaps: [] };
  const pieces: string[] = [];
  let [length, read, spaceDue] = [0, 0, false];
  // A span starts with the first word after its mark; until then it is 'due'.
  const open: Record<'link' | 'bold', number | 'due' | undefined> = { link: undefined, bold: undefined };

  const write = (spaced: string): void => {
    const from = spaced.startsWith(' ') ? 1 : 0;
    const piece = spaced.slice(from, spaced.endsWith(' ') ? -1 : undefined);
    if (from) spaceDue = length > 0;
    if (!piece) return;
    if (spaceDue) {
      pieces.push(' ');
      length++;
    }
    spaceDue = spaced.endsWith(' ');
    if (open.link === 'due') open.link = length;
    if (open.bold === 'due') open.bold = length;
    pieces.push(piece);
    length += piece.length;
  };

  const single = marked.replace(/ {2,}/g, ' ');
  for (const { 0: mark, 1: target, index } of single.matchAll(MARKS)) {
    write(single.slice(read, index));
    read = index + mark.length;
    if (mark === GAP) gaps.push(length);
    else if (mark === LINK) open.link = 'due';
    else if (mark === BOLD) open.bold ??= 'due';
    else if (mark === BOLD_END) {
      if (typeof open.bold === 'number') bold.push({ start: open.bold, end: length });
      open.bold = undefined;
    } else if (target !== undefined) {
      const title = titles[Number(target)];
      if (typeof open.link === 'number' && title) links.push({ start: open.link, end: length, title });
      open.link = undefined;
    }
  }
  write(single.slice(read));
  return { text: pieces.join(''), links, bold, gaps };
}
