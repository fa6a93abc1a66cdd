import type { Kind } from '../../../schemas/encoder.js';
import type { Fact } from '../../../schemas/fact.js';
import { sum } from '../../core/lists.js';
import { best } from '../../core/odds.js';
import { shownValue } from '../browse/shown-facts.js';
import { nameWords } from '../name-words.js';
import type { QuestionWord } from './name-match.js';
import type { NamedEntity } from './named-entities.js';
import type { FactGroup } from './nearby-facts.js';
import type { QuestionReader, Reading } from './question-reader.js';

export interface Question {
  text: string;
  words: QuestionWord[];
  askedKinds: Kind[];
}

/** What each sign of relevance is worth, in the logits of the pair scorer. */
export const WORTH = {
  label: 6,
  argument: 8,
  sentence: 4,
  kind: 3,
  role: { subject: 0, value: -1.5, qualifier: -3 },
};
/** Unrelated words have a cosine of up to about this. */
const CHANCE_COSINE = 0.25;
/** Two words that begin with this many letters alike, and differ by no more, count as forms of one. */
const STEM = 4;
const SENTENCES_READ = 2;

function isInflection(a: string, b: string): boolean {
  const stem = Math.max(STEM, a.length - STEM + 1, b.length - STEM + 1);
  return a === b || (a.length >= stem && b.startsWith(a.slice(0, stem)));
}

function dot(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i]! * b[i]!;
  return total;
}

/** How well facts answer what a question says beside one name. */
export class Relevance {
  private constructor(
    private readonly reader: QuestionReader,
    private readonly askedKinds: Kind[],
    private readonly words: QuestionWord[],
    private readonly reading?: Reading,
  ) {}

  static async of(reader: QuestionReader, question: Question, named: NamedEntity): Promise<Relevance> {
    const { text, words, askedKinds } = question;
    const rest = words.toSpliced(named.first, named.last - named.first + 1);
    const cloze = {
      before: text.slice(0, words[named.first]?.start),
      name: named.label,
      after: text.slice(words[named.last]?.end),
    };
    const reading = rest.length ? await reader.read(cloze, named.kind ?? undefined) : undefined;
    const telling = rest.filter(({ key, rarity }) => key.length > 1 && rarity > 0);
    return new Relevance(reader, askedKinds, telling, reading);
  }

  /** What can be told before any of its facts is read. */
  async ofGroup(group: FactGroup): Promise<number> {
    if (!this.reading) return WORTH.role[group.role];
    const role = group.role === 'value' ? 'value' : 'subject';
    return (
      WORTH.role[group.role] +
      (await this.reader.logit(this.reading, role, group)) +
      WORTH.label * (await this.#resemblance(group.label)) +
      WORTH.kind * Number(this.#isAsked(this.reader.answerKinds(group.property, role)))
    );
  }

  /** What a fact adds to the relevance of its group. */
  async ofFact(fact: Fact, { role, property }: FactGroup): Promise<number> {
    const { subject, value, qualifiers, evidence } = fact;
    const values = [...(role === 'value' ? [] : [value]), ...qualifiers.map(({ value }) => value)];
    const others = [
      role === 'subject' ? '' : subject.label,
      ...values.map((one) => shownValue(one).label),
      ...qualifiers.map(({ propertyLabel }) => propertyLabel),
    ];
    const sentences = evidence.slice(0, SENTENCES_READ).map(({ text }) => text);
    const kinds = this.reader.answerKinds(property, 'subject');
    const hasAsked = values.some(({ type }) => this.askedKinds.includes(type as Kind));
    // Of a property that the model lacks, the sentences may be all that tells what it means.
    const sentenceWorth = WORTH.sentence + (kinds ? 0 : WORTH.label);
    return (
      WORTH.argument * (await this.#resemblance(others.join(' '))) +
      sentenceWorth * (await this.#resemblance(sentences.join(' '))) +
      WORTH.kind * Number(hasAsked && !this.#isAsked(kinds))
    );
  }

  #isAsked(kinds: Kind[] = []): boolean {
    return kinds.some((kind) => this.askedKinds.includes(kind));
  }

  /** The share of the question's words that the text has, or has the like of. A rare word counts for more. */
  async #resemblance(text: string): Promise<number> {
    if (!this.words.length) return 0;
    const others = [...new Set(nameWords(text).map(({ key }) => key))];
    const vectors = await Promise.all(others.map((key) => this.reader.vector(key)));
    let found = 0;
    for (const { key, rarity } of this.words) {
      const vector = await this.reader.vector(key);
      const nearest = best(vectors, (other) => dot(vector, other));
      const cosine = others.some((other) => isInflection(key, other))
        ? 1
        : nearest
          ? dot(vector, nearest)
          : 0;
      found += (rarity * Math.max(0, cosine - CHANCE_COSINE)) / (1 - CHANCE_COSINE);
    }
    return found / Math.max(0.3, sum(this.words.map(({ rarity }) => rarity)));
  }
}
