import type { GroupSentence, PageCandidates } from '../../../schemas/groups.js';
import { timeParts } from '../../facts/time.js';
import { SUBJECT } from '../../labeling/candidates.js';
import { at } from '../../lists.js';
import { isPossessivePronoun } from '../../text/grammar.js';
import { gapsBetween, isCapitalised, lowerWords } from '../../text/words.js';
import { LEXICONS, type Lexicon, type Token } from './lexicon.js';

/** Where a referent is mentioned. */
export interface Site {
  sentence: number;
  token: number;
}

/** A page as the screen reads it. */
export class TokenizedPage<Page extends PageCandidates = PageCandidates> {
  readonly lexicon: Lexicon;
  readonly #tokens: (Token[] | undefined)[];
  /** For each referent, the sentences that mention it. */
  readonly #mentioning: number[][];
  readonly #years: (number | undefined)[];
  readonly #yearsIn: number[][] = [];

  constructor(
    readonly page: Page,
    knowsWords: boolean,
  ) {
    this.lexicon = knowsWords ? LEXICONS.withClusters : LEXICONS.plain;
    this.#years = page.referents.map(({ value }) =>
      value.type === 'time' ? timeParts(value).year : undefined,
    );
    this.#tokens = page.sentences.map(() => undefined);
    this.#mentioning = page.referents.map(() => []);
    page.sentences.forEach(({ mentions }, sentence) => {
      for (const { referent } of mentions) {
        const sentences = at(this.#mentioning, referent);
        if (sentences.at(-1) !== sentence) sentences.push(sentence);
      }
    });
  }

  tokensOf(sentence: number): readonly Token[] {
    return (this.#tokens[sentence] ??= this.#tokenize(at(this.page.sentences, sentence)));
  }

  sentencesWith(referent: number): readonly number[] {
    return at(this.#mentioning, referent);
  }

  /** Its first mention in the sentence, which must have one. */
  siteOf(referent: number, sentence: number): Site {
    return { sentence, token: this.tokensOf(sentence).findIndex((token) => token.referent === referent) };
  }

  yearOf(referent: number): number | undefined {
    return this.#years[referent];
  }

  yearsIn(sentence: number): readonly number[] {
    const { mentions } = at(this.page.sentences, sentence);
    return (this.#yearsIn[sentence] ??= mentions.flatMap(({ referent }) => this.yearOf(referent) ?? []));
  }

  #tokenize({ text, mentions }: GroupSentence): Token[] {
    const tokens: Token[] = [];
    gapsBetween(mentions, text.length).forEach(({ start, end }, i) => {
      tokens.push(...this.lexicon.tokens(text.slice(start, end)));
      const mention = mentions[i];
      if (mention) tokens.push(this.#mention(text.slice(mention.start, mention.end), mention.referent));
    });
    return tokens;
  }

  #mention(text: string, referent: number): Token {
    const { type } = at(this.page.referents, referent).value;
    const isNamed = type === 'entity' && referent !== SUBJECT;
    const ofSubject = isPossessivePronoun(text) ? 'possessive' : 'subject';
    const kind = isNamed ? (isCapitalised(text) ? 'name' : 'noun') : referent === SUBJECT ? ofSubject : type;
    const word = `<${kind}>`;
    return this.lexicon.token(text, word, isNamed ? (lowerWords(text).at(-1) ?? word) : word, referent);
  }
}
