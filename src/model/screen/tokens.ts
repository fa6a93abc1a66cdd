import type { PageCandidates } from '../../../schemas/groups.js';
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
  readonly sentences: Token[][];
  /** For each referent, its first mention in each sentence that has it. */
  readonly sites: Site[][];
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
    this.sites = page.referents.map(() => []);
    this.sentences = page.sentences.map(({ text, mentions }, sentence) => {
      const tokens: Token[] = [];
      gapsBetween(mentions, text.length).forEach(({ start, end }, i) => {
        tokens.push(...this.lexicon.tokens(text.slice(start, end)));
        const mention = mentions[i];
        if (!mention) return;
        const sites = at(this.sites, mention.referent);
        if (sites.at(-1)?.sentence !== sentence) sites.push({ sentence, token: tokens.length });
        tokens.push(this.#mention(text.slice(mention.start, mention.end), mention.referent));
      });
      return tokens;
    });
  }

  yearOf(referent: number): number | undefined {
    return this.#years[referent];
  }

  yearsIn(sentence: number): readonly number[] {
    const { mentions } = at(this.page.sentences, sentence);
    return (this.#yearsIn[sentence] ??= mentions.flatMap(({ referent }) => this.yearOf(referent) ?? []));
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
