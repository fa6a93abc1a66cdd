import { byText } from '../../memo.js';
import { isVerb } from '../../text/grammar.js';
import { lowerWords, splitWords } from '../../text/words.js';
import { NONE } from '../features.js';
import { hashText } from '../../random.js';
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
  /** The cues that a mention has in every fact, once they are gathered. */
  ownCues: { naming: number[]; cues: number[] } | undefined;
}

/** What the screen makes of words. Pages share its answers. */
export interface Lexicon {
  /** The tokens of a text that has no mention. */
  tokens(text: string): readonly Token[];
  /** A token that is read as `word`, and has the stem and the clusters of `head`. */
  token(text: string, word: string, head: string, referent: number): Token;
  /** The hash and the cluster of each of a name's first words. */
  nameParts(name: string): readonly number[];
}

function lexicon(clusters: (word: string) => Clusters): Lexicon {
  const token: Lexicon['token'] = (text, word, head, referent) => ({
    word,
    // As signed integers, V8 keeps hashes unboxed.
    id: hashText(word) | 0,
    stem: hashText(head.slice(0, 5)) | 0,
    clusters: clusters(head),
    isVerb: referent === NONE && isVerb(text),
    referent,
    text,
    ownCues: undefined,
  });
  const ofWord = byText((text) => {
    const word = text.toLowerCase().replace(/^\d+/, '0');
    return token(text, word, word, NONE);
  });
  return {
    token,
    tokens: byText((text) => splitWords(text).map((word) => ofWord(word.text))),
    nameParts: byText((name) =>
      [...new Set(lowerWords(name).slice(0, 12))].flatMap((word) => {
        const { coarse } = clusters(word);
        return coarse ? [hashText(word) | 0, coarse] : [hashText(word) | 0];
      }),
    ),
  };
}

export const LEXICONS = { withClusters: lexicon(clustersOf), plain: lexicon(() => NO_CLUSTERS) };
