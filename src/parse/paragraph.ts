import type { Citation, Sentence } from '../../schemas/prose.js';

/** Text with no markup and single spaces. Its spans are sorted by start, and neither begin nor end on a space. */
export interface RunningText extends Pick<Sentence, 'text' | 'links' | 'bold'> {
  /** Where a template that we cannot render stood, in order. */
  gaps: number[];
  /** Footnotes in order, each with the place of the last word before it. */
  notes: { at: number; number: number }[];
  /** Where each of its characters stood in the text as it was given. */
  origins?: number[];
}

/** Running text in its place on a page. `body` is shared with every revision that has the same text. */
export interface Paragraph {
  body: RunningText;
  section: string;
  /** By the numbers of the body's notes. One that the page never gives its content is missing. */
  citations: (Citation | undefined)[];
}

/** What a text says of itself, as front matter does. */
export interface Metadata {
  title?: string;
  url?: string;
  /** When it was written, as it is spelled there. */
  date?: string;
}

export interface Content extends Metadata {
  paragraphs: Paragraph[];
}
