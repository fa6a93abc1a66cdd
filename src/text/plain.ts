import type { Mention } from '../../schemas/revision.js';
import { type Heading, Outline, readHeading } from './outline.js';
import { NOTE_MARK, type Paragraph, type RunningText } from './paragraph.js';
import type { Span } from './span.js';

interface Line extends Span {
  text: string;
  afterBlank: boolean;
}

/** Nobody wraps text wider than this: longer lines are whole paragraphs. */
const WIDEST_WRAP = 132;
/** A mention that starts or ends with this much white space is left out. */
const MAX_PADDING = 64;
const EDIT_LINK = '[edit]';
/** A footnote, a hatnote or a wiki page's footer, as a browser shows it. */
const NOT_PROSE =
  /^(?:[\^↑] |(?:Main (?:articles?|page)|See also|Further information): |Retrieved from "http)/;
const BULLET = /^(?:[-*•^↑]|\d{1,2}[.)])\s/;
const LEADS_ON = /(?:[,;(–—]|\b(?:a|an|and|as|at|by|for|from|in|is|of|on|or|the|to|was|with))$/;

function trimmedLines(text: string): Line[] {
  const lines: Line[] = [];
  let afterBlank = true;
  for (const { 1: raw = '', index } of text.matchAll(/([^\r\n\u2029]*)(?:\r\n?|[\n\u2029]|$)/g)) {
    const line = raw.trim();
    const start = index + raw.length - raw.trimStart().length;
    if (line) lines.push({ text: line, start, end: start + line.length, afterBlank });
    afterBlank = !line;
  }
  return lines;
}

/** A line such as `== Life ==`, or `Life[edit]` as a browser shows it, which does not tell its level. */
function headingOf(line: string): Heading | undefined {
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

function trimMention(text: string, { start, end, id }: Mention): Mention {
  const leading = text.slice(start, Math.min(end, start + MAX_PADDING));
  const trailing = text.slice(Math.max(start, end - MAX_PADDING), end);
  if (!leading.trim() || !trailing.trim()) return { start, end: start, id };
  const [before, after] = [
    leading.length - leading.trimStart().length,
    trailing.length - trailing.trimEnd().length,
  ];
  return { start: start + before, end: end - after, id };
}

function blocks(text: string, mentions: Mention[]): Span[] {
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

/** Single-spaces `raw` and drops its note marks. The mentions, which start at `offset`, move along with their text. */
function tidied(raw: string, offset: number, mentions: Mention[]): RunningText {
  const dropped = new Uint8Array(raw.length);
  for (const { 0: mark, index } of raw.matchAll(NOTE_MARK)) dropped.fill(1, index, index + mark.length);
  dropped.fill(1, 0, /^[-*•]\s/.test(raw) ? 1 : 0);
  let covered = 0;
  for (const { start, end } of mentions) {
    dropped.fill(0, Math.max(covered, start - offset), end - offset);
    covered = Math.max(covered, end - offset);
  }

  const positions = new Int32Array(raw.length);
  const words: string[] = [];
  let length = 0;
  for (const { 0: written, index } of raw.matchAll(/\S+/g)) {
    let word = '';
    for (let i = 0; i < written.length; i++) {
      positions[index + i] = length + word.length;
      if (!dropped[index + i]) word += written.charAt(i);
    }
    if (!word) continue;
    words.push(word);
    length += word.length + 1;
  }
  const moved = (position: number): number => positions[position - offset] ?? 0;
  return {
    text: words.join(' '),
    links: mentions.map(({ start, end, id }) => ({ start: moved(start), end: moved(end - 1) + 1, id })),
    bold: [],
    gaps: [],
    notes: [],
  };
}

/** Paragraphs end at blank lines and at breaks that are no hard wrap. `== Headings ==` name the sections. */
export function plainParagraphs(text: string, given: Mention[]): Paragraph[] {
  const mentions = given
    .filter(({ start, end }) => start >= 0 && end <= text.length)
    .map((mention) => trimMention(text, mention))
    .filter(({ start, end }) => start < end)
    .sort((a, b) => a.start - b.start || b.end - a.end);
  const outline = new Outline();
  const paragraphs: Paragraph[] = [];
  let next = 0;
  for (const { start, end } of blocks(text, mentions)) {
    const first = next;
    while ((mentions[next]?.start ?? end) < end) next++;
    const block = tidied(text.slice(start, end), start, mentions.slice(first, next));
    const heading = headingOf(text.slice(start, end).replace(/\s+/g, ' '));
    if (heading) outline.enter(heading);
    else if (!outline.inAppendix && !NOT_PROSE.test(block.text))
      paragraphs.push({ body: block, section: outline.section, citations: [] });
  }
  return paragraphs;
}
