import { Memo } from '../core/memo.js';
import type { Span } from '../core/span.js';

export interface TokenizedWord extends Span {
  pieces: number[];
  /** The encoder is uncased, so it is told whether a word is in lower case, capitalised, in capitals, or none. */
  shape: number;
}

export const SHAPE = { lower: 0, capitalised: 1, capitals: 2, other: 3, inHeading: 4 } as const;

const WORD = /[\p{L}\p{M}\p{N}]+|\S/gu;
const LONGEST_WORD = 40;
/** In characters. Every window has its page's title, and a section that was edited has most of its sentences still. */
const REMEMBERED = 50_000;

function shapeOf(word: string): number {
  if (/^\p{Uppercase}/u.test(word))
    return /^.[^\p{Lowercase}]+$/u.test(word) ? SHAPE.capitals : SHAPE.capitalised;
  return /^\p{Lowercase}/u.test(word) ? SHAPE.lower : SHAPE.other;
}

/** WordPiece, keeping each word's place in its text. It must cut as `tools/starter/recipe/words.py` does. */
export class Tokenizer {
  readonly #ids: Map<string, number>;
  readonly start: number;
  readonly separator: number;
  readonly #unknown: number;
  readonly #known = new Memo<readonly TokenizedWord[]>(REMEMBERED);

  constructor(vocabulary: readonly string[]) {
    this.#ids = new Map(vocabulary.map((piece, id) => [piece, id]));
    this.start = vocabulary.indexOf('[CLS]');
    this.separator = vocabulary.indexOf('[SEP]');
    this.#unknown = vocabulary.indexOf('[UNK]');
  }

  words(text: string): readonly TokenizedWord[] {
    return this.#known.get(text, () => this.#words(text));
  }

  #words(text: string): TokenizedWord[] {
    return Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
      start: index,
      end: index + word.length,
      pieces: this.#pieces(word) ?? [this.#unknown],
      shape: shapeOf(word),
    }));
  }

  #pieces(word: string): number[] | undefined {
    // Normalizing a long run of combining marks takes quadratic time.
    if (word.length > 4 * LONGEST_WORD) return undefined;
    let rest = word.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
    if (!rest || rest.length > LONGEST_WORD) return undefined;
    const pieces: number[] = [];
    for (let length = rest.length; rest; length--) {
      if (!length) return undefined;
      const id = this.#ids.get((pieces.length ? '##' : '') + rest.slice(0, length));
      if (id === undefined) continue;
      pieces.push(id);
      rest = rest.slice(length);
      length = rest.length + 1;
    }
    return pieces;
  }
}
