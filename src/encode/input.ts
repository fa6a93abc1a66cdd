import type { Sentence } from '../../schemas/prose.js';
import type { Link, Parsed } from '../core/document.js';
import type { PieceSpan } from '../core/encoder.js';
import type { Language } from '../core/language.js';
import { INVISIBLE } from '../core/unicode.js';
import { bareTitle } from '../link/values.js';
import { at, groupBy } from '../core/lists.js';
import { overlaps, type Span } from '../core/span.js';
import { SHAPE, type Tokenizer, type TokenizedWord } from './tokenizer.js';
import type { Window } from './windows.js';

export interface LinkSpan extends PieceSpan {
  /** The same within a window for links to one thing. */
  target: number;
}

/** All that decides how a window is read. */
export interface EncoderInput {
  pieces: number[];
  shapes: number[];
  /** The pieces of each word of each paragraph. */
  paragraphs: PieceSpan[][];
  /** The heading's title, where it names a thing. */
  title?: PieceSpan & Partial<LinkSpan>;
  links: LinkSpan[];
  dates: PieceSpan[];
}

export interface WindowHeading {
  title: string;
  isName: boolean;
  link?: Link;
}

/** A word, by its place in its sentence and among its window's pieces. */
export interface LaidWord extends Span, PieceSpan {
  sentence: number;
}

export interface LaidOut {
  input: EncoderInput;
  /** By piece. Those of the heading have none. */
  words: (LaidWord | undefined)[];
  /** By sentence. */
  sentences: Map<number, LaidWord[]>;
  /** By first piece. */
  links: Map<number, Link>;
}

/** The title that leads each window. The encoder needs words to refer to, even where a subject comes with no title. */
export function headingOf({ page, prose }: Parsed): string | undefined {
  return bareTitle(page.title?.replace(INVISIBLE, '') ?? '').trim() || prose.subject;
}

/** In pieces, for a title and for a section. With the longest window they fill the encoder's 512 positions. */
const LONGEST_HEADING = 30;

function shortened(words: readonly TokenizedWord[]): TokenizedWord[] {
  let room = LONGEST_HEADING;
  return words
    .map((word) => ({ ...word, pieces: word.pieces.slice(0, LONGEST_HEADING) }))
    .filter(({ pieces }) => (room -= pieces.length) >= 0);
}

/** The pieces of those of a sentence's words that a span touches. */
export function piecesCovering(words: readonly (Span & PieceSpan)[], span: Span): PieceSpan | undefined {
  const [opening, closing] = [
    words.find((word) => overlaps(word, span)),
    words.findLast((word) => overlaps(word, span)),
  ];
  return opening && closing && { first: opening.first, last: closing.last };
}

/**
 * An article's first sentence gives its subject's names in bold, and some may be nothing like its title. But under a
 * title that is no name, such as "Holm sisters" or "Death of Runa Holm", they are other things' names.
 */
function ownNames({ text, bold, links }: Sentence, { title, link }: WindowHeading): Sentence['links'] {
  const last = title.slice(title.lastIndexOf(' ') + 1);
  const isNamed =
    !/ \p{Ll}/u.test(title) && bold.some(({ start, end }) => text.slice(start, end).includes(last));
  if (!link || !isNamed) return [];
  return bold.flatMap((span) => (links.some((other) => overlaps(other, span)) ? [] : [{ ...span, ...link }]));
}

/** `[CLS] title | section [SEP] paragraph [SEP] paragraph [SEP]` */
export function layOut(
  { section, paragraphs }: Window,
  heading: WindowHeading | undefined,
  sentences: readonly Sentence[],
  { tokenizer, language }: { tokenizer: Tokenizer; language: Language },
): LaidOut {
  const input: EncoderInput = {
    pieces: [tokenizer.start],
    shapes: [SHAPE.other],
    paragraphs: [],
    links: [],
    dates: [],
  };
  const append = ({ pieces, shape }: Pick<TokenizedWord, 'pieces' | 'shape'>): PieceSpan => {
    const first = input.pieces.length;
    for (const piece of pieces) {
      input.pieces.push(piece);
      input.shapes.push(shape);
    }
    return { first, last: input.pieces.length - 1 };
  };
  const separator = { pieces: [tokenizer.separator], shape: SHAPE.other };

  const targets = new Map<string | undefined, number>();
  const targetOf = ({ id, title }: Link): number => {
    const key = (title !== undefined && title === heading?.link?.title && heading.link.id) || (id ?? title);
    return targets.get(key) ?? targets.set(key, targets.size).size - 1;
  };

  const title = shortened(tokenizer.words(heading?.title ?? ''));
  if (title.length) {
    const words = [...title, ...shortened(tokenizer.words(section && `| ${section}`)), separator];
    const spans = words.map(({ pieces, shape }) => append({ pieces, shape: shape + SHAPE.inHeading }));
    const target = heading?.link && targetOf(heading.link);
    if (heading?.isName) input.title = { first: 1, last: at(spans, title.length - 1).last, target };
  }

  const [placed, byPiece]: [LaidWord[], LaidOut['words']] = [[], []];
  for (const paragraph of paragraphs) {
    const words = paragraph.map((word): LaidWord => {
      const { first, last } = append(word);
      return { sentence: word.sentence, start: word.start, end: word.end, first, last };
    });
    input.paragraphs.push(words);
    placed.push(...words);
    append(separator);
  }
  for (const word of placed) for (let piece = word.first; piece <= word.last; piece++) byPiece[piece] = word;

  const bySentence = groupBy(placed, ({ sentence }) => sentence);
  const links = new Map<number, Link>();
  for (const [number, words] of bySentence) {
    const sentence = at(sentences, number);
    // A wikilink from a year leads to what happened in it, but a mention that was given says what its words mean.
    const isGiven = (span: Span): boolean => sentence.links.some((link) => link.id && overlaps(link, span));
    for (const date of [...language.datesIn(sentence.text), ...(sentence.relativeDates ?? [])]) {
      const span = piecesCovering(words, date);
      if (span && !isGiven(date)) input.dates.push(span);
    }
    const own = heading && !number ? ownNames(sentence, heading) : [];
    for (const { id, title, ...written } of [...sentence.links, ...own]) {
      const span = piecesCovering(words, written);
      if (!span || links.has(span.first)) continue;
      input.links.push({ ...span, target: targetOf({ id, title }) });
      links.set(span.first, { id, title });
    }
  }
  return { input, links, sentences: bySentence, words: byPiece };
}
