import type { Kind } from '../../../schemas/encoder.js';
import type { Fact } from '../../../schemas/fact.js';
import { at, sum } from '../../core/lists.js';
import type { FactGroup } from '../../core/ports/graph-search.js';
import { shownValue } from '../browse/shown-facts.js';
import { nameWords } from '../name-words.js';
import type { Lexicon } from './lexicon.js';
import type { NamedThing } from './named-things.js';
import type { QuestionReader, Reading } from './question-reader.js';
import type { Question, QuestionWord } from './question.js';

/** What each sign of relevance is worth, in the logits of the pair scorer. */
const WORTH = {
  label: 24,
  answer: 8,
  argument: 14,
  sentence: 10,
  kind: 8,
  role: { subject: 0, value: -2.5, qualifier: -4 },
};
const SENTENCES_READ = 2;
/** Common words alone, as in "what is it?", tell little of what is asked. */
const LEAST_RARITY = 0.3;

const keysOf = (text: string): string[] => [...new Set(nameWords(text).map(({ key }) => key))];

export interface Readers {
  reader: QuestionReader;
  lexicon: Lexicon;
}

/** How well facts answer what a question says beside one name. */
export class Relevance {
  private constructor(
    private readonly readers: Readers,
    private readonly askedKinds: Kind[],
    private readonly words: QuestionWord[],
    private readonly reading?: Reading,
  ) {}

  static async of(readers: Readers, question: Question, named: NamedThing): Promise<Relevance> {
    const { text, words, askedKinds } = question;
    const rest = words.toSpliced(named.first, named.last - named.first + 1);
    const cloze = {
      before: text.slice(0, words[named.first]?.start),
      name: named.label ?? named.id,
      after: text.slice(words[named.last]?.end),
    };
    const reading = rest.length ? await readers.reader.read(cloze, named.kind ?? undefined) : undefined;
    const telling = rest.filter(({ key, rarity }) => key.length > 1 && rarity > 0);
    return new Relevance(readers, askedKinds, telling, reading);
  }

  /** What can be told before any of its facts is read. */
  async ofGroup(group: FactGroup): Promise<number> {
    if (!this.reading) return WORTH.role[group.role];
    const role = group.role === 'value' ? 'value' : 'subject';
    return (
      WORTH.role[group.role] +
      (await this.readers.reader.logit(this.reading, role, group)) +
      WORTH.label * this.#closeness(group.label) +
      WORTH.kind * Number(this.#isAsked(this.readers.reader.answerKinds(group.property, role)))
    );
  }

  /** What a fact adds to the relevance of its group. */
  ofFact(fact: Fact, { role, property }: FactGroup): number {
    const { subject, value, qualifiers, evidence } = fact;
    const values = [...(role === 'value' ? [] : [value]), ...qualifiers.map(({ value }) => value)];
    const others = [
      role === 'subject' ? '' : subject.label,
      ...values.map((one) => shownValue(one).label),
      ...qualifiers.map(({ propertyLabel }) => propertyLabel),
    ];
    const answer = role === 'subject' ? shownValue(value).label : (subject.label ?? '');
    const sentences = evidence.slice(0, SENTENCES_READ).map(({ text }) => text);
    const kinds = this.readers.reader.answerKinds(property, 'subject');
    const hasAsked = values.some(({ type }) => this.askedKinds.includes(type as Kind));
    return (
      WORTH.answer * this.#closeness(answer) +
      WORTH.argument * this.#resemblance(others.join(' ')) +
      WORTH.sentence * this.#resemblance(sentences.join(' ')) +
      WORTH.kind * Number(hasAsked && !this.#isAsked(kinds))
    );
  }

  #isAsked(kinds: Kind[] = []): boolean {
    return kinds.some((kind) => this.askedKinds.includes(kind));
  }

  #closeness(text: string): number {
    return this.readers.lexicon.closeness(
      this.words.map(({ key }) => key),
      keysOf(text),
    );
  }

  /** The share of the question's words that the text has, or has the like of. A rare word counts for more. */
  #resemblance(text: string): number {
    if (!this.words.length) return 0;
    const rarities = this.words.map(({ rarity }) => rarity);
    const likeness = this.readers.lexicon.likeness(
      this.words.map(({ key }) => key),
      keysOf(text),
    );
    return sum(rarities.map((rarity, n) => rarity * at(likeness, n))) / Math.max(LEAST_RARITY, sum(rarities));
  }
}
