import type { GivenMention, Revision } from '../../schemas/revision.js';
import { UsageError } from '../core/ports/errors.js';
import { TERMINAL_CODE } from '../core/unicode.js';
import { readHtml } from './html/page.js';
import { readMarkdown } from './markdown.js';
import type { Content } from './paragraph.js';
import { plainParagraphs } from './plain.js';
import { wikitextParagraphs } from './wikitext/page.js';

/** Some plain text of a revision: a paragraph, or several. */
export interface Passage {
  text: string;
  /** Where `text` stands, letter for letter, in the revision's text. Without it, its evidence has no `spans`. */
  start?: number;
  /** The heading above it. */
  section?: string;
  /** Spans of this passage's `text` that are known to name an item. */
  mentions?: GivenMention[];
}

/** Finds the prose in a revision of some format. Where it throws `BadMessageError`, `run` makes a dead letter. */
export type Parser = (revision: Revision) => Iterable<Passage>;

/** Plain text drops them later, since its spans count them. */
const uncoloured = (text: string): string => text.replace(TERMINAL_CODE, '');

const parsers = new Map<string, (revision: Revision) => Content>([
  ['wikitext', ({ text }) => ({ paragraphs: wikitextParagraphs(uncoloured(text)) })],
  ['text', ({ text, mentions = [] }) => ({ paragraphs: plainParagraphs(text, mentions, 0) })],
  ['markdown', ({ text }) => readMarkdown(uncoloured(text))],
  ['html', ({ text }) => readHtml(uncoloured(text))],
]);

/** Lets this process read revisions whose `format` is that name. Throws `UsageError` if the name is taken. */
export function registerParser(format: string, parser: Parser): void {
  const name = format.toLowerCase();
  if (parsers.has(name)) throw new UsageError(`The format "${name}" has a parser already`);
  parsers.set(name, (revision) => ({
    paragraphs: [...parser(revision)].flatMap(({ text, start, section, mentions = [] }) =>
      plainParagraphs(text, mentions, start).map((paragraph) => ({
        ...paragraph,
        ...(section && { section }),
      })),
    ),
  }));
}

export function formats(): string[] {
  return [...parsers.keys()];
}

/** The revision must be of one of the `formats`, as `parseRevision` makes sure. */
export function contentOf(revision: Revision): Content {
  return parsers.get(revision.format)!(revision);
}
