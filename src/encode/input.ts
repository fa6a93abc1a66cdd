import type { Sentence } from '../../schemas/prose.js';
import type { Link } from '../core/document.js';
import type { PieceSpan } from '../core/encoder.js';
import type { Language } from '../core/language.js';
import { at, groupBy } from '../lists.js';
import { overlaps, type Span } from '../text/span.js';
import { SHAPE, type Tokenizer, type Word } from './tokenizer.js';
import type { PlacedWord, Window } from './windows.js';

/** All that decides how a window is read, so it can key a cache. */
export interface Input {
  pieces: number[];
  shapes: number[];
  /** The pieces of each word of each paragraph. */
  paragraphs: PieceSpan[][];
  /** The heading's title, where it names a thing. */
  title?: PieceSpan;
  links: PieceSpan[];
  dates: PieceSpan[];
}

export interface Heading {
  title: string;
  isName: boolean;
}

export interface LaidOut {
  input: Input;
  /** By piece. */
  words: Map<number, PlacedWord>;
  /** By first piece. */
  links: Map<number, Link>;
}

/** In pieces, for a title and for a section. With the longest window they fill the encoder's 512 positions. */
const LONGEST_HEADING = 30;

function shortened(words: Word[]): Word[] {
  let room = LONGEST_HEADING;
  return words.filter(({ pieces }) => (room -= pieces.length) >= 0);
}

/** `[CLS] title | section [SEP] paragraph [SEP] paragraph [SEP]` */
export function layOut(
  { section, paragraphs }: Window,
  heading: Heading | undefined,
  sentences: readonly Sentence[],
  { tokenizer, language }: { tokenizer: Tokenizer; language: Language },
): LaidOut {
  const input: Input = {
    pieces: [tokenizer.start],
    shapes: [SHAPE.other],
    paragraphs: [],
    links: [],
    dates: [],
  };
  const append = ({ pieces, shape }: Pick<Word, 'pieces' | 'shape'>): PieceSpan => {
    input.shapes.push(...pieces.map(() => shape));
    return { first: input.pieces.length, last: input.pieces.push(...pieces) - 1 };
  };
  const separator = { pieces: [tokenizer.separator], shape: SHAPE.other };

  const title = shortened(tokenizer.words(heading?.title ?? ''));
  if (title.length) {
    const words = [...title, ...shortened(tokenizer.words(section && `| ${section}`)), separator];
    const spans = words.map(({ pieces, shape }) => append({ pieces, shape: shape + SHAPE.inHeading }));
    if (heading?.isName) input.title = { first: 1, last: at(spans, title.length - 1).last };
  }

  const placed: (PlacedWord & PieceSpan)[] = [];
  for (const paragraph of paragraphs) {
    const spans = paragraph.map(append);
    input.paragraphs.push(spans);
    placed.push(...paragraph.map((word, n) => ({ ...word, ...at(spans, n) })));
    append(separator);
  }

  const links = new Map<number, Link>();
  for (const [number, words] of groupBy(placed, ({ sentence }) => sentence)) {
    const covering = (span: Span): PieceSpan[] => {
      const inside = words.filter((word) => overlaps(word, span));
      return inside.length ? [{ first: at(inside, 0).first, last: at(inside, inside.length - 1).last }] : [];
    };
    const sentence = at(sentences, number);
    input.dates.push(...language.datesIn(sentence.text).flatMap(covering));
    for (const { id, title, ...written } of sentence.links) {
      for (const span of covering(written).filter(({ first }) => !links.has(first))) {
        input.links.push(span);
        links.set(span.first, { id, title });
      }
    }
  }
  return {
    input,
    links,
    words: new Map(
      placed.flatMap((word) => [
        [word.first, word],
        [word.last, word],
      ]),
    ),
  };
}
