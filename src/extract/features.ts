import { TITLE, type Mention } from '../core/document.js';
import type { PageStates, SentenceStates } from '../encode/states.js';
import { isLiteral } from '../link/clusters.js';
import { at, groupBy } from '../core/lists.js';
import { hashText, type Random } from '../core/random.js';
import { overlaps, type Span } from '../core/span.js';
import { gapsBetween, isCapitalised, lowerWords, splitWords } from '../lang/words.js';

/** Hashed features, whose embeddings are summed. With no vocabulary, a stream's new words need no new rows. */
export type Bag = number[];

/** A sentence's word pieces, as the encoder's fourth layer left them. */
export interface Pieces extends Pick<SentenceStates, 'key' | 'states'> {
  /** The token that each belongs to. */
  tokens: number[];
}

/** A sentence as the extractor reads it. A mention is one token, however many words it has. */
export interface Tokens {
  /** The thing of each token that is a mention, and `NONE` for a word. */
  referents: number[];
  /** For a BiLSTM, one for each token. There are none where there are `pieces`. */
  bags: Bag[];
  pieces?: Pieces;
  /** Where each stands in its sentence, if that came as text. */
  spans?: Span[];
}

/** One sentence of a pair's group: its tokens, and where the two things stand among them. */
export interface View {
  /** Counts sentences from the top of the page. */
  sentence: number;
  tokens: Tokens;
  subjectAt: number;
  valueAt: number;
  main: boolean;
  context: Bag;
  /** A row for each token, once the transformer layers have been served. */
  states?: Float32Array | Int8Array;
}

export type Place = Pick<Mention, 'sentence' | 'start' | 'end' | 'kind'>;

/** All that the extractor sees of a page, in training and in extraction alike. No statement is among it. */
export interface PageText {
  sentences: readonly { text: string; section: string }[];
  /** The mentions of each thing, in the order of the text. */
  things: readonly (readonly Place[])[];
}

/** Two things, and the main sentence that may relate them. */
export interface Pair {
  subject: number;
  value: number;
  main: number;
}

export const NONE = -1;

/** How often training hides a word and all that identifies a mention, so that a BiLSTM must read the sentence. */
const [WORD_DROPOUT, NAME_DROPOUT] = [0.05, 0.3];
/** In characters. A longer sentence is a list or a parsing accident, and attention costs the square of its length. */
const LONGEST_SENTENCE = 1200;
const SUPPLEMENTARY = { before: 1, after: 2, sameValue: 2 };

/** `bucket` tells no count apart from those above this. */
const HIGHEST_COUNT = 513;

/** Exact up to 4, and then on a scale that doubles. */
export function bucket(count: number): number {
  return count <= 4 ? count : Math.min(12, 2 + Math.ceil(Math.log2(count)));
}

export function wordFeatures(word: string): string[] {
  const lower = word.toLowerCase();
  const shape = isCapitalised(word) ? 'capital' : /^\p{N}/u.test(word) ? 'number' : 'plain';
  return [`shape ${shape}`, `word ${lower}`, `stem ${lower.slice(0, 5)}`];
}

function mentionFeatures(mention: Place, text: string): string[] {
  const shape = `name ${isCapitalised(text)} ${Math.min(4, text.split(' ').length)}`;
  const words = isLiteral(mention) ? [] : lowerWords(text).slice(0, 8);
  return [`kind ${mention.kind}`, shape, ...words.map((word) => `name ${word}`)];
}

/** Hides some of what a view's bags say. A bag's first features say least. */
export function withNoise(view: View, noise: Random): View {
  const { bags, referents } = view.tokens;
  const hide = (bag: Bag, token: number): Bag => {
    const [rate, kept] = referents[token] === NONE ? [WORD_DROPOUT, 1] : [NAME_DROPOUT, 2];
    return noise.chance(rate) ? bag.slice(0, kept) : bag;
  };
  return { ...view, tokens: { ...view.tokens, bags: bags.map(hide) } };
}

type Owned = Place & { thing: number };

function piecesOf({ key, words, states }: SentenceStates, spans: readonly Span[]): Pieces {
  let token = 0;
  const tokens = words.map(({ start }) => {
    while (token + 1 < spans.length && at(spans, token).end <= start) token++;
    return token;
  });
  return { key: `${key} ${hashText(tokens.join())}`, states, tokens };
}

/** Turns a page's pairs into the extractor's input: the encoder's states if they are given, or else hashed words. */
export class PageFeatures {
  readonly #mentions: Map<number, Owned[]>;
  /** For each thing, the sentences that mention it. */
  readonly #mentioning: number[][];
  readonly #tokens = new Map<string, Tokens>();

  constructor(
    readonly page: PageText,
    private readonly states?: PageStates,
  ) {
    const owned = page.things.map((own, thing) =>
      own.flatMap(({ sentence, start, end, kind }) =>
        sentence === TITLE ? [] : [{ sentence, start, end, kind, thing }],
      ),
    );
    this.#mentions = groupBy(owned.flat(), ({ sentence }) => sentence);
    this.#mentioning = owned.map((own) => [...new Set(own.map(({ sentence }) => sentence))]);
  }

  canRead(sentence: number): boolean {
    const length = this.page.sentences[sentence]?.text.length ?? Infinity;
    return this.states ? this.states.has(sentence) : length <= LONGEST_SENTENCE;
  }

  /** The neighbours that mention anything, and the first other sentences that mention the value, wherever they stand. */
  relatedTo({ value, main }: Pair): number[] {
    const { before, after, sameValue } = SUPPLEMENTARY;
    const near = Array.from({ length: before + after + 1 }, (_, i) => main - before + i);
    const far = this.#isLiteral(value) ? [] : at(this.#mentioning, value).slice(0, near.length + sameValue);
    return [...near, ...far.filter((sentence) => !near.includes(sentence)).slice(0, sameValue)]
      .filter((sentence) => sentence !== main && this.#mentions.has(sentence))
      .sort((a, b) => a - b);
  }

  supplementsOf(pair: Pair): number[] {
    return this.relatedTo(pair).filter((sentence) => this.canRead(sentence));
  }

  /** The pair's main sentence, then the given supplementary ones. */
  views(pair: Pair, supplementary: readonly number[] = []): View[] {
    return [pair.main, ...supplementary].map((sentence) => {
      const tokens = this.#tokenize(sentence, pair);
      // Equal dates are one thing on a labelled page, but each stands alone while a page is being read.
      const valueAt =
        sentence !== pair.main && this.#isLiteral(pair.value) ? NONE : tokens.referents.indexOf(pair.value);
      const before = tokens.referents.lastIndexOf(pair.subject, Math.max(0, valueAt));
      const subjectAt = before === NONE ? tokens.referents.indexOf(pair.subject) : before;
      const context = [`has ${subjectAt !== NONE} ${valueAt !== NONE}`, ...this.#context(pair, sentence)];
      return {
        sentence,
        tokens,
        subjectAt,
        valueAt,
        main: sentence === pair.main,
        context: context.map(hashText),
      };
    });
  }

  /** A main sentence's view, with no hint of how often the rest of the page mentions its value. */
  alone(view: View, pair: Pair): View {
    const hints = new Set(this.#prominence(pair).map(hashText));
    return { ...view, context: view.context.filter((feature) => !hints.has(feature)) };
  }

  #isLiteral(thing: number): boolean {
    return isLiteral(at(at(this.page.things, thing), 0));
  }

  /** Of a mention and one that it holds, the pair's own stays a token, or else the outer. */
  #visible(sentence: number, { subject, value }: Pair): Owned[] {
    const rank = ({ thing }: Owned): number => [subject, value].indexOf(thing);
    const visible: Owned[] = [];
    const ranked = (this.#mentions.get(sentence) ?? []).toSorted(
      (a, b) => rank(b) - rank(a) || b.end - b.start - (a.end - a.start),
    );
    for (const mention of ranked)
      if (!visible.some((other) => overlaps(other, mention))) visible.push(mention);
    return visible.sort((a, b) => a.start - b.start);
  }

  #tokenize(sentence: number, pair: Pair): Tokens {
    const mentions = this.#visible(sentence, pair);
    const key = [sentence, ...mentions.map(({ start, end }) => `${start}-${end}`)].join();
    const known = this.#tokens.get(key);
    if (known) return known;
    const { text } = at(this.page.sentences, sentence);
    const spans = gapsBetween(mentions, text.length).flatMap((gap, i): (Span | Owned)[] => [
      ...splitWords(text, gap),
      ...mentions.slice(i, i + 1),
    ]);
    const bagOf = (span: Span | Owned): Bag => {
      const said = text.slice(span.start, span.end);
      return ('thing' in span ? mentionFeatures(span, said) : wordFeatures(said)).map(hashText);
    };
    const states = this.states?.get(sentence);
    const tokens: Tokens = {
      referents: spans.map((span) => ('thing' in span ? span.thing : NONE)),
      bags: states ? [] : spans.map(bagOf),
      pieces: states && piecesOf(states, spans),
      spans,
    };
    this.#tokens.set(key, tokens);
    return tokens;
  }

  /** What the sentence alone can't show: where it stands, and how much the page makes of the value. */
  #context(pair: Pair, sentence: number): string[] {
    const { section } = at(this.page.sentences, sentence);
    const place = (section ? lowerWords(section).slice(0, 3) : ['']).map((word) => `section ${word}`);
    const offset = sentence - pair.main;
    return offset
      ? [...place, `offset ${Math.sign(offset) * bucket(Math.abs(offset))}`]
      : [...place, `position ${bucket(sentence)}`, ...this.#prominence(pair)];
  }

  #prominence({ value, main }: Pair): string[] {
    if (this.#isLiteral(value)) return [];
    const sentences = at(this.#mentioning, value);
    const place = sentences.slice(0, HIGHEST_COUNT).indexOf(main) + 1;
    const isLater = !place && sentences.length > HIGHEST_COUNT;
    return [`occurrence ${bucket(isLater ? HIGHEST_COUNT : place)}`, `mentions ${bucket(sentences.length)}`];
  }
}
