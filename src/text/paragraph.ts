import type { Citation, Sentence } from '../../schemas/prose.js';

/** Text with no markup and single spaces. Its spans are sorted by start, and neither begin nor end on a space. */
export interface Paragraph extends Pick<Sentence, 'text' | 'section' | 'links' | 'bold'> {
  /** Where a template that we cannot render stood, in order. */
  gaps: number[];
  /** In order, each with the place of the last word before it. */
  citations?: { at: number; citation: Citation }[];
}

/** Every sentence carries its heading, so an endless heading would multiply a page's size. */
const MAX_HEADING_LENGTH = 200;

const APPENDIX = new RegExp(
  '^(?:(?:foot|end|explanatory )?notes?|references?|citations|sources|see also|external links?|further reading|' +
    'bibliography|(?:works|literature) cited|(?:cited|general|primary|secondary) (?:sources|references|works))' +
    '(?:(?:,| and| &) (?:notes|footnotes|references|citations|sources|external links|further reading))*:?$',
  'i',
);

/** Follows a page's headings, to know the present section and whether it lies within an appendix. */
export class Outline {
  section = '';
  #appendixLevel: number | undefined;

  get inAppendix(): boolean {
    return this.#appendixLevel !== undefined;
  }

  enter(level: number, title: string): void {
    this.section = title.slice(0, MAX_HEADING_LENGTH);
    if (this.#appendixLevel !== undefined && level > this.#appendixLevel) return;
    this.#appendixLevel = APPENDIX.test(this.section) ? level : undefined;
  }
}

/** What a page's citations and requests to editors leave in text that was copied from a browser. */
export const NOTE_MARK =
  /\[(?:[1-9]\d{0,2}|(?:notes?|nb|n) \d{1,3}|edit|update|[a-z ]{1,24}(?: needed|\?))\]|(?<=[.,;\]\d])\[[a-z]{1,2}\]/g;

/** Reads a trimmed line such as `== Life ==`. */
export function readHeading(line: string): { level: number; title: string } | undefined {
  let level = 0;
  while (level < 6 && 2 * level + 2 < line.length && line[level] === '=' && line.at(-1 - level) === '=')
    level++;
  return level ? { level, title: line.slice(level, -level).trim() } : undefined;
}
