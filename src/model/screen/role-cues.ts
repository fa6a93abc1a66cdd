import { SUBJECT } from '../../labeling/candidates.js';
import { at } from '../../lists.js';
import { lowerWords } from '../../text/words.js';
import { bucket } from '../features.js';
import { hashText } from '../../random.js';
import { combine, Cues, lastBefore, nearest, signedBucket, wordCues } from './cues.js';
import type { Token } from './lexicon.js';
import type { Site, TokenizedPage } from './tokens.js';

/** Of a filler's mentions, only those nearest to the fact's value are read. */
const MAX_SITES = 5;

const longWords = (text: string): string[] => lowerWords(text).filter(({ length }) => length > 3);

const anyWords = wordCues(({ word }) => word.length > 3 && word[0] !== '<');

/** The cues that a mention, anywhere on the page, qualifies one fact. */
export class RoleCues {
  /** The sentences that mention the fact's value, and those that mention it or a rival. */
  readonly #own: readonly number[];
  readonly #claimed: number[];
  readonly #years: number[];
  readonly #nameWords: Set<string>;
  readonly #echoes = new Map<string, number>();

  /** `rivals` are the property's other values on the page, which compete for the same mentions. */
  constructor(
    private readonly page: TokenizedPage,
    private readonly fact: { property: string; referent: number },
    private readonly rivals: ReadonlySet<number>,
  ) {
    this.#own = page.sentencesWith(fact.referent);
    this.#claimed = [fact.referent, ...rivals]
      .flatMap((one) => page.sentencesWith(one))
      .sort((a, b) => a - b);
    this.#years = this.#own.slice(0, 3).flatMap((sentence) => this.page.yearsIn(sentence));
    this.#nameWords = new Set(longWords(at(page.page.referents, fact.referent).name));
  }

  /** How many sentences lie between a mention and the nearest one of the fact's value. */
  distanceOf({ sentence }: Pick<Site, 'sentence'>): number {
    const positionOf = (i: number): number => at(this.page.page.sentences, i).position;
    return Math.min(...this.#own.map((own) => Math.abs(positionOf(own) - positionOf(sentence))));
  }

  sitesOf(filler: number): Site[] {
    const sentences = this.page.sentencesWith(filler);
    if (sentences.length === 1) return [this.page.siteOf(filler, sentences[0]!)];
    return sentences
      .map((sentence) => ({ sentence, distance: this.distanceOf({ sentence }) }))
      .sort((a, b) => a.distance - b.distance)
      .slice(0, MAX_SITES)
      .map(({ sentence }) => this.page.siteOf(filler, sentence));
  }

  cuesAt(site: Site): Cues {
    const cues = new Cues(this.page, site);
    const { property, referent } = this.fact;
    const value = nearest(cues.tokens, site.token, (token) => token.referent === referent);
    const [isBeside, ofProperty] = [value >= 0, hashText(property)];
    const standing = isBeside ? this.#addBeside(cues, site, value) : this.#addApart(cues, site);
    cues.add('property', ofProperty);
    cues.add('standing', standing);
    cues.add('property and standing', ofProperty, standing);
    cues.add('standing and before', standing, cues.idAt(site.token - 1));
    cues.add('standing and after', standing, cues.idAt(site.token + 1));
    cues.add('property and before', ofProperty, cues.idAt(site.token - 1));
    cues.add('value in lead', this.#own[0] === 0, isBeside);
    cues.add('first value', this.#own[0] === this.#claimed[0]);
    cues.add('rivals', bucket(this.rivals.size));
    cues.add('value', hashText(at(this.page.page.referents, referent).name), isBeside);
    this.#addYears(cues, site, isBeside);
    return cues;
  }

  #isRival = ({ referent }: Token): boolean => this.rivals.has(referent);

  /** How many words of the value's name a text repeats, up to two. */
  #echoesIn(text: string): number {
    if (!this.#echoes.has(text))
      this.#echoes.set(text, Math.min(2, longWords(text).filter((word) => this.#nameWords.has(word)).length));
    return this.#echoes.get(text)!;
  }

  /** For a mention in a sentence with the value. Gives a hash of how it stands to that. */
  #addBeside(cues: Cues, { token }: Site, value: number): number {
    const { tokens } = cues;
    const side = Math.sign(token - value);
    const between = tokens.slice(Math.min(value, token) + 1, Math.max(value, token));
    const standing = combine(side, Number(between.some(this.#isRival)));
    const rival = nearest(tokens, token, this.#isRival);
    const verb = cues.idAt(lastBefore(tokens, value, ({ isVerb }) => isVerb));
    const subject = nearest(tokens, token, ({ referent }) => referent === SUBJECT);
    cues.addPath(value);
    cues.add('likes', standing, Math.min(3, between.filter(({ id }) => id === cues.idAt(token)).length));
    cues.add('rival side', side, rival < 0 ? 0 : Math.sign(rival - token));
    cues.add('subject side', side, subject < 0 ? 99 : signedBucket(subject - token));
    cues.add('two before value', cues.idAt(value - 2));
    cues.add('verb of value', verb);
    cues.add('verb of value and before', verb, cues.idAt(token - 1));
    return standing;
  }

  /** The same, for a mention in any other sentence. */
  #addApart(cues: Cues, { sentence }: Site): number {
    const { sentences } = this.page.page;
    const { position, section, text } = at(sentences, sentence);
    const [previous, next] = [this.#own.findLast((i) => i < sentence), this.#own.find((i) => i > sentence)];
    const gap = (other?: number): number =>
      other === undefined ? 99 : bucket(Math.abs(at(sentences, other).position - position));
    const isLastNamed = previous !== undefined && previous === this.#claimed.findLast((i) => i <= sentence);
    const standing = combine(2 + Number(isLastNamed), Number(cues.tokens.some(this.#isRival)));
    cues.add('since value', gap(previous));
    cues.add('until value', gap(next));
    cues.add('standing since value', standing, Math.min(5, gap(previous)));
    cues.add('same section', sentences[previous ?? -1]?.section === section);
    cues.add(
      'has subject',
      cues.tokens.some(({ referent }) => referent === SUBJECT),
    );
    cues.add('echoes value', this.#echoesIn(text));
    cues.add('section echoes value', this.#echoesIn(section));
    cues.shared.push(anyWords(cues.tokens));
    return standing;
  }

  /** A term's dates, and the sentences about its start, agree with the years that stand beside the value. */
  #addYears(cues: Cues, { sentence, token }: Site, isBeside: boolean): void {
    const { referent } = at(cues.tokens, token);
    const year = this.page.yearOf(referent) ?? this.page.yearsIn(sentence)[0];
    if (year === undefined) return cues.add('no year', isBeside);
    const [gap] = this.#years.map((other) => year - other).sort((a, b) => Math.abs(a) - Math.abs(b));
    cues.add('year gap', isBeside, gap === undefined ? 99 : signedBucket(gap));
    if (!isBeside) return;
    const others = this.#own.filter((other) => other !== sentence);
    cues.add(
      'next year elsewhere',
      others.some((other) => this.page.yearsIn(other).includes(year + 1)),
    );
    cues.add(
      'same year elsewhere',
      Math.min(2, others.filter((other) => this.page.yearsIn(other).includes(year)).length),
    );
  }
}
