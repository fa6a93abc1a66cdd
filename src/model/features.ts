import type { Candidate, PageCandidates, Referent } from '../../schemas/groups.js';
import { isLocal } from '../facts/identity.js';
import { SUBJECT } from '../labeling/candidates.js';
import { at } from '../lists.js';
import { isPossessivePronoun } from '../text/grammar.js';
import type { Span } from '../text/span.js';
import { gapsBetween, isCapitalised, lowerWords, splitWords } from '../text/words.js';
import type { EncodedSentence } from './encoded-page.js';
import { hashText, type Random } from '../random.js';

/** Hashed features, whose embeddings are summed. With no vocabulary, a stream's new words need no new rows. */
export type Bag = number[];

/** A sentence as the encoder reads it. A mention is one token, however many words it has. */
export interface Tokens {
  bags: Bag[];
  /** The referent of each token that is a mention, and `NONE` for a word. */
  referents: number[];
  /** Where each stands in its sentence, if that came as text. */
  source?: { sentence: EncodedSentence; spans: Span[] };
}

/** One sentence of a candidate's group: its tokens, and where the candidate's two entities stand among them. */
export interface View {
  sentence: number;
  /** Counts sentences from the top of the page. */
  position: number;
  tokens: Tokens;
  subjectAt: number;
  valueAt: number;
  main: boolean;
  context: Bag;
}

export const NONE = -1;

/** How often training hides a word, all that identifies a mention, a sentence's place and a value's prominence, so that the model must read the sentence. */
const WORD_DROPOUT = 0.05;
const NAME_DROPOUT = 0.3;
const PLACE_DROPOUT = 0.25;

/** Exact up to 4, and then on a scale that doubles. */
export function bucket(count: number): number {
  return count <= 4 ? count : Math.min(12, 2 + Math.ceil(Math.log2(count)));
}

export function wordFeatures(word: string, hidden = false): string[] {
  const lower = word.toLowerCase();
  const shape = isCapitalised(word) ? 'capital' : /^\p{N}/u.test(word) ? 'number' : 'plain';
  return hidden ? [`shape ${shape}`] : [`shape ${shape}`, `word ${lower}`, `stem ${lower.slice(0, 5)}`];
}

function mentionFeatures({ value, name, types }: Referent, text: string, hidden: boolean): string[] {
  if (value.type === 'time') return ['time', `time ${value.precision}`];
  if (value.type === 'quantity') return ['quantity', `unit ${value.unit}`];
  const shape = `name ${isCapitalised(text)} ${Math.min(4, text.split(' ').length)}`;
  if (hidden) return ['entity', shape];
  const known = value.type === 'entity' && !isLocal(value.id) ? ['item', `title ${name}`] : [];
  const words = new Set([...lowerWords(name).slice(0, 8), ...lowerWords(text).slice(0, 8)]);
  const kinds = types.slice(0, 5).map((type) => `type ${type}`);
  return ['entity', shape, ...known, ...kinds, ...[...words].map((word) => `name ${word}`)];
}

function subjectFeatures(text: string): string[] {
  return ['subject', `subject ${isPossessivePronoun(text) ? 'possessive' : 'plain'}`];
}

/** The common words of the defining sentence, which stand in for the subject's type, as that is withheld. */
export function topicWords({ sentences }: PageCandidates): string[] {
  return [...new Set(sentences[0]?.text.match(/(?<!\p{L})\p{Ll}{4,}/gu))].slice(0, 8);
}

/** Hides what `PageFeatures` would with the same noise, in a view that was made without. A bag's first features say least. */
export function withNoise(view: View, noise: Random): View {
  const { bags, referents } = view.tokens;
  const hide = (bag: Bag, token: number): Bag => {
    const [rate, kept] = referents[token] === NONE ? [WORD_DROPOUT, 1] : [NAME_DROPOUT, 2];
    return noise.chance(rate) ? bag.slice(0, kept) : bag;
  };
  return { ...view, tokens: { ...view.tokens, bags: bags.map(hide) } };
}

/** Turns one page's candidates into the model's input. Given `noise`, it hides some features, as training wants. */
export class PageFeatures {
  readonly #tokens = new Map<number, Tokens>();
  readonly #topic: string[];

  constructor(
    readonly page: PageCandidates,
    private readonly noise?: Random,
  ) {
    this.#topic = [...topicWords(page), ...(page.aside ? ['<aside>'] : [])].map((word) => `topic ${word}`);
  }

  /** The candidate's main sentence, then the given supplementary ones. */
  views(candidate: Candidate, supplementary: readonly number[] = []): View[] {
    return [candidate.main, ...supplementary].map((sentence) => {
      const tokens = this.#tokens.get(sentence) ?? this.#tokenize(sentence);
      this.#tokens.set(sentence, tokens);
      const valueAt = tokens.referents.indexOf(candidate.referent);
      const before = tokens.referents.lastIndexOf(SUBJECT, Math.max(0, valueAt));
      const subjectAt = before === NONE ? tokens.referents.indexOf(SUBJECT) : before;
      const main = sentence === candidate.main;
      const context = this.#context(candidate, sentence, subjectAt !== NONE, valueAt !== NONE).map(hashText);
      const { position } = at(this.page.sentences, sentence);
      return { sentence, position, tokens, subjectAt, valueAt, main, context };
    });
  }

  /** The candidate's main sentence, with no hint of how often the rest of the page mentions its value. */
  viewAlone(candidate: Candidate): View {
    const view = at(this.views(candidate), 0);
    const hints = new Set(this.#prominence(candidate).map(hashText));
    return { ...view, context: view.context.filter((feature) => !hints.has(feature)) };
  }

  #hides(rate: number): boolean {
    return this.noise?.chance(rate) ?? false;
  }

  #tokenize(sentence: number): Tokens {
    const source = { sentence: at(this.page.sentences, sentence), spans: [] as Span[] };
    const { text, mentions } = source.sentence;
    const tokens: Tokens = { bags: [], referents: [], source };
    const push = (span: Span, features: string[], referent: number): void => {
      source.spans.push(span);
      tokens.bags.push(features.map(hashText));
      tokens.referents.push(referent);
    };
    gapsBetween(mentions, text.length).forEach((gap, i) => {
      for (const word of splitWords(text, gap))
        push(word, wordFeatures(word.text, this.#hides(WORD_DROPOUT)), NONE);
      const mention = mentions[i];
      if (!mention) return;
      const [said, referent] = [
        text.slice(mention.start, mention.end),
        at(this.page.referents, mention.referent),
      ];
      const isSubject = mention.referent === SUBJECT;
      const isNamed = !isSubject || this.page.aside;
      const named = isNamed ? mentionFeatures(referent, said, this.#hides(NAME_DROPOUT)) : [];
      push(mention, isSubject ? [...subjectFeatures(said), ...named] : named, mention.referent);
    });
    return tokens;
  }

  /** What the sentence alone can't show: where it stands, and how much the page makes of the value. */
  #context(candidate: Candidate, sentence: number, hasSubject: boolean, hasValue: boolean): string[] {
    const { position, section } = at(this.page.sentences, sentence);
    const hidden = this.#hides(PLACE_DROPOUT);
    const place = [
      `has ${hasSubject} ${hasValue}`,
      ...(hidden ? [] : section ? lowerWords(section).slice(0, 3) : ['']).map((word) => `section ${word}`),
    ];
    if (sentence !== candidate.main) {
      const offset = position - at(this.page.sentences, candidate.main).position;
      return [...place, `offset ${Math.sign(offset) * bucket(Math.abs(offset))}`];
    }
    return [
      ...place,
      ...(hidden ? [] : [`position ${bucket(position)}`]),
      ...(this.#hides(PLACE_DROPOUT) ? [] : this.#prominence(candidate)),
      ...this.#topic.filter(() => !this.#hides(NAME_DROPOUT)),
    ];
  }

  #prominence({ referent, occurrence }: Candidate): string[] {
    const { mentions, value } = at(this.page.referents, referent);
    return [`occurrence ${occurrence}`, `mentions ${value.type} ${bucket(mentions)}`];
  }
}
