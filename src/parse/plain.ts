import type { GivenMention } from '../../schemas/revision.js';
import { NOTE_MARK } from '../core/note-mark.js';
import { Outline } from './outline.js';
import type { Paragraph, RunningText } from './paragraph.js';
import { blocks, headingOf } from './plain-blocks.js';
import { INVISIBLE, TERMINAL_CODE } from '../core/unicode.js';

/** A mention that starts or ends with this much white space is left out. */
const MAX_PADDING = 64;
/** A footnote, a hatnote or a wiki page's footer, as a browser shows it. */
const NOT_PROSE =
  /^(?:[\^↑] |(?:Main (?:articles?|page)|See also|Further information): |Retrieved from "http)/;

function trimMention(text: string, { start, end, id }: GivenMention): GivenMention {
  const leading = text.slice(start, Math.min(end, start + MAX_PADDING));
  const trailing = text.slice(Math.max(start, end - MAX_PADDING), end);
  if (!leading.trim() || !trailing.trim()) return { start, end: start, id };
  const [before, after] = [
    leading.length - leading.trimStart().length,
    trailing.length - trailing.trimEnd().length,
  ];
  return { start: start + before, end: end - after, id };
}

/** A word that a line's end has cut in two, but not "pre- and post-war". */
const BROKEN_WORD =
  /(?<=([\p{L}\p{N}]))[-‐\u00AD][ \t\p{Cf}]{0,80}(?:\r\n?|\n)[ \t\p{Cf}]{0,80}(?=([\p{L}\p{N}]))(?!(?:and|or|to)\s+[\p{L}\p{N}]+[-‐])/gu;

/** A narrow or no-break space that groups a number's digits. It stays, as the narrow no-break one. */
const DIGIT_GROUP = /(?<=\d)[\u00A0\u2009\u202F](?=\d{3}(?!\d))/g;

/** A hyphen between two letters of one case is the printer's. "Saint-Denis" and "1990-1995" keep theirs. */
function* lineBreaksInWords(raw: string): Generator<[start: number, end: number]> {
  for (const { 0: written, 1: before, 2: after, index } of raw.matchAll(BROKEN_WORD)) {
    const isPrinters = /^(?:\p{L}\p{Ll}|\p{Lu}{2})$/u.test(`${before}${after}`);
    yield [isPrinters ? index : index + 1, index + written.length];
  }
}

/** Single-spaces `raw`, and drops its note marks, terminal codes, invisible characters and breaks within words. The mentions, which start at `offset`, move along with their text. */
function tidied(raw: string, offset: number, mentions: GivenMention[], origin?: number): RunningText {
  const dropped = new Uint8Array(raw.length);
  for (const { 0: mark, index } of raw.matchAll(NOTE_MARK)) dropped.fill(1, index, index + mark.length);
  dropped.fill(1, 0, /^[-*•]\s/.test(raw) ? 1 : 0);
  let covered = 0;
  for (const { start, end } of mentions) {
    dropped.fill(0, Math.max(covered, start - offset), end - offset);
    covered = Math.max(covered, end - offset);
  }
  for (const { 0: character, index } of raw.matchAll(INVISIBLE))
    if (!/[\t-\r\u0085]/.test(character)) dropped[index] = 1;
  for (const { 0: code, index } of raw.matchAll(TERMINAL_CODE)) dropped.fill(1, index, index + code.length);
  let joined = '';
  for (const [start, end] of lineBreaksInWords(raw)) {
    dropped.fill(1, start, end);
    joined += raw.slice(joined.length, start).padEnd(end - joined.length, '-');
  }
  // A byte-order mark counts as white space, though it parts no words.
  joined = (joined + raw.slice(joined.length))
    .replaceAll('\uFEFF', '-')
    .replaceAll('\u0085', ' ')
    .replace(DIGIT_GROUP, '-');

  const positions = new Int32Array(raw.length);
  const words: string[] = [];
  const kept: number[] = [];
  let length = 0;
  for (const { 0: written, index } of joined.matchAll(/\S+/g)) {
    let word = '';
    for (let i = 0; i < written.length; i++) {
      positions[index + i] = length + word.length;
      if (dropped[index + i]) continue;
      word += /\s/.test(raw.charAt(index + i)) ? '\u202F' : written.charAt(i);
      kept.push(index + i);
    }
    if (!word) continue;
    words.push(word);
    kept.push(index + written.length);
    length += word.length + 1;
  }
  const moved = (position: number): number => positions[position - offset] ?? 0;
  return {
    text: words.join(' '),
    links: mentions.map(({ start, end, id }) => ({ start: moved(start), end: moved(end - 1) + 1, id })),
    bold: [],
    gaps: [],
    notes: [],
    origins: origin === undefined ? undefined : kept.map((position) => origin + offset + position),
  };
}

/**
 * Paragraphs end at blank lines and at breaks that are no hard wrap. `== Headings ==` name the sections. `origin` is
 * where `text` starts in the text as it was given.
 */
export function plainParagraphs(text: string, given: GivenMention[], origin?: number): Paragraph[] {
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
    const block = tidied(text.slice(start, end), start, mentions.slice(first, next), origin);
    const heading = headingOf(text.slice(start, end).replace(TERMINAL_CODE, '').replace(/\s+/g, ' '));
    if (heading) outline.enter(heading);
    else if (!outline.inAppendix && !NOT_PROSE.test(block.text))
      paragraphs.push({ body: block, section: outline.section, citations: [] });
  }
  return paragraphs;
}
