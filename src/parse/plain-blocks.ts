import type { GivenMention } from '../../schemas/revision.js';
import { type Heading, readHeading } from './outline.js';
import type { Span } from '../core/span.js';
import { TERMINAL_CODE } from '../core/unicode.js';

interface Line extends Span {
  text: string;
  afterBlank: boolean;
}

/** Nobody wraps text wider than this: longer lines are whole paragraphs. */
const WIDEST_WRAP = 132;
const EDIT_LINK = '[edit]';
const BULLET = /^(?:[-*•^↑]|\d{1,2}[.)])\s/;
const LEADS_ON = /(?:[,;(–—]|\b(?:a|an|and|as|at|by|for|from|in|is|of|on|or|the|to|was|with))$/;

function trimmedLines(text: string): Line[] {
  const lines: Line[] = [];
  let afterBlank = true;
  for (const { 1: raw = '', index } of text.matchAll(/([^\r\n\u2029]*)(?:\r\n?|[\n\u2029]|$)/g)) {
    const line = raw.trim();
    const start = index + raw.length - raw.trimStart().length;
    const shown = line.replace(TERMINAL_CODE, '').trim();
    if (shown) lines.push({ text: shown, start, end: start + line.length, afterBlank });
    afterBlank = !shown;
  }
  return lines;
}

/** A line such as `== Life ==`, or `Life[edit]` as a browser shows it, which does not tell its level. */
export function headingOf(line: string): Heading | undefined {
  return line.endsWith(EDIT_LINK)
    ? { level: 2, title: line.slice(0, -EDIT_LINK.length).trim() }
    : readHeading(line);
}

/** Whether a line break only wraps the text, as it does where the next word would not have fitted. */
function wraps(line: Line, next: Line): boolean {
  if (next.afterBlank || BULLET.test(next.text) || headingOf(next.text) || headingOf(line.text)) return false;
  if (/^\p{Ll}/u.test(next.text) || LEADS_ON.test(line.text.slice(-8))) return true;
  if (line.text.length > WIDEST_WRAP) return !/[.!?:]["'”’)]?$/.test(line.text.slice(-2));
  const nextWord = /^\S*/.exec(next.text)?.[0] ?? '';
  return line.text.length + 1 + nextWord.length >= 0.75 * Math.min(next.text.length, WIDEST_WRAP);
}

/** The stretches of plain text that are paragraphs or headings. None ends within one of the sorted mentions. */
export function blocks(text: string, mentions: GivenMention[]): Span[] {
  const spans: Span[] = [];
  let previous: Line | undefined;
  let [seen, mentionsEnd] = [0, 0];
  for (const line of trimmedLines(text)) {
    for (let mention = mentions[seen]; mention && mention.start < line.start; mention = mentions[++seen]) {
      mentionsEnd = Math.max(mentionsEnd, mention.end);
    }
    const open = spans.at(-1);
    if (open && previous && (mentionsEnd > line.start || wraps(previous, line))) open.end = line.end;
    else spans.push({ start: line.start, end: line.end });
    previous = line;
  }
  return spans;
}
