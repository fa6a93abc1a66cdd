import { rowOf, type Encoder, type Matrix } from '../../core/encoder.js';
import { range } from '../../core/lists.js';
import { Tokenizer } from '../../encode/tokenizer.js';

/** This many of the commonest words say nothing. */
const EMPTY_WORDS = 100;
/** Unrelated words have a cosine of up to about this. */
const CHANCE_COSINE = 0.25;
/** Two words count as forms of one if they share a stem of this many letters, and their endings are shorter. */
const STEM = 4;

function isInflection(a: string, b: string): boolean {
  const stem = Math.max(STEM, a.length - STEM + 1, b.length - STEM + 1);
  return a === b || (a.length >= stem && b.startsWith(a.slice(0, stem)));
}

function dot(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i]! * b[i]!;
  return total;
}

function normalised(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((part) => part / length);
}

/** What the encoder knows of words out of context. */
export class Lexicon {
  readonly #tokenizer: Tokenizer;
  readonly #commonest: number;

  private constructor(
    private readonly vocabulary: readonly string[],
    private readonly embeddings: Matrix,
  ) {
    this.#tokenizer = new Tokenizer(vocabulary);
    this.#commonest = vocabulary.indexOf('the');
  }

  static async of(encoder: Encoder): Promise<Lexicon> {
    return new Lexicon(encoder.vocabulary, await encoder.embed(range(encoder.vocabulary.length)));
  }

  /** From 0 for "the" to 1 for a word outside the vocabulary, which lists words by their frequency. */
  rarity(word: string): number {
    const [piece = 0, ...more] = this.#pieces(word);
    if (more.length || (piece < this.#commonest && word.length > 1)) return 1;
    const rank = Math.max(EMPTY_WORDS, piece - this.#commonest);
    return Math.log(rank / EMPTY_WORDS) / Math.log(this.vocabulary.length / EMPTY_WORDS);
  }

  /** For each of the words, how like it the nearest of the others is, from 0 to 1. */
  likeness(words: readonly string[], others: readonly string[]): number[] {
    const vectors = others.map((other) => this.#vector([other]));
    return words.map((word) => {
      if (others.some((other) => isInflection(word, other))) return 1;
      const own = this.#vector([word]);
      const cosine = vectors.reduce((most, other) => Math.max(most, dot(own, other)), CHANCE_COSINE);
      return (cosine - CHANCE_COSINE) / (1 - CHANCE_COSINE);
    });
  }

  /** How near two phrases are in subject, from -1 to 1. Faint likenesses of several words add up here. */
  closeness(words: readonly string[], others: readonly string[]): number {
    const [one, other] = [words, others].map((some) => this.#vector(some, (word) => this.rarity(word)));
    return dot(one!, other!);
  }

  /** Of length 1, or 0 if no word has weight. */
  #vector(words: readonly string[], weightOf: (word: string) => number = () => 1): Float32Array {
    const total = new Float32Array(this.embeddings.columns);
    for (const word of words) {
      const weight = weightOf(word);
      for (const piece of this.#pieces(word)) {
        const row = rowOf(this.embeddings, piece);
        for (let i = 0; i < total.length; i++) total[i]! += weight * row[i]!;
      }
    }
    return normalised(total);
  }

  #pieces(word: string): number[] {
    return this.#tokenizer.words(word).flatMap(({ pieces }) => pieces);
  }
}
