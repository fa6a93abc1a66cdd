import type { PageCandidates } from '../../../schemas/groups.js';
import { SUBJECT } from '../../labeling/candidates.js';
import { at } from '../../lists.js';
import { isPossessivePronoun, isVerb } from '../../text/grammar.js';
import { gapsBetween, isCapitalised, lowerWords, splitWords } from '../../text/words.js';
import { NONE } from '../features.js';
import { hashText } from '../random.js';
import { clustersOf, NO_CLUSTERS, type Clusters } from '../word-clusters.js';

/** A word or a whole mention, hashed once, since many candidates read it. */
export interface Token {
  /** A word in lower case, or the kind of a mention. */
  word: string;
  id: number;
  /** Of the word, or of a mention's last word. */
  stem: number;
  clusters: Clusters;
  isVerb: boolean;
  referent: number;
  /** As it is written. */
  text: string;
}

/** Where a referent is mentioned. */
export interface Site {
  sentence: number;
  token: number;
}

/** A page as the screen reads it. */
export class TokenizedPage<Page extends PageCandidates = PageCandidates> {
  readonly sentences: Token[][];
  /** For each referent, its first mention in each sentence that has it. */
  readonly sites: Site[][];

  constructor(
    readonly page: Page,
    readonly knowsWords: boolean,
  ) {
    this.sites = page.referents.map(() => []);
    this.sentences = page.sentences.map(({ text, mentions }, sentence) => {
      const tokens: Token[] = [];
      gapsBetween(mentions, text.length).forEach((gap, i) => {
        for (const word of splitWords(text, gap)) tokens.push(this.#word(word.text));
        const mention = mentions[i];
        if (!mention) return;
        const sites = at(this.sites, mention.referent);
        if (sites.at(-1)?.sentence !== sentence) sites.push({ sentence, token: tokens.length });
        tokens.push(this.#mention(text.slice(mention.start, mention.end), mention.referent));
      });
      return tokens;
    });
  }

  clustersOf(word: string): Clusters {
    return this.knowsWords ? clustersOf(word) : NO_CLUSTERS;
  }

  #word(text: string): Token {
    const word = text.toLowerCase().replace(/^\d+/, '0');
    const [id, stem] = [hashText(word), hashText(word.slice(0, 5))];
    return { word, id, stem, clusters: this.clustersOf(word), isVerb: isVerb(text), referent: NONE, text };
  }

  #mention(text: string, referent: number): Token {
    const { type } = at(this.page.referents, referent).value;
    const isNamed = type === 'entity' && referent !== SUBJECT;
    const ofSubject = isPossessivePronoun(text) ? 'possessive' : 'subject';
    const kind = isNamed ? (isCapitalised(text) ? 'name' : 'noun') : referent === SUBJECT ? ofSubject : type;
    const word = `<${kind}>`;
    const head = isNamed ? (lowerWords(text).at(-1) ?? word) : word;
    const [id, stem] = [hashText(word), hashText(head.slice(0, 5))];
    return { word, id, stem, clusters: this.clustersOf(head), isVerb: false, referent, text };
  }
}
