import type { Candidate } from '../../../schemas/groups.js';
import { SUBJECT } from '../../labeling/candidates.js';
import { at, groupBy } from '../../lists.js';
import { byText } from '../../memo.js';
import { lowerWords } from '../../text/words.js';
import { bucket, NONE, topicWords } from '../features.js';
import { hashText } from '../../random.js';
import { cueOf, Cues, lastBefore, nearest, signedBucket, wordCues } from './cues.js';
import type { Token } from './lexicon.js';
import type { TokenizedPage } from './tokens.js';

/** The subject and one value, with the cues of each of its candidates. */
export interface Pair {
  referent: number;
  candidates: number[];
  cues: () => readonly Cues[];
}

const isSubject = ({ referent }: Token): boolean => referent === SUBJECT;

/** A subject that the page is not about has no defining sentence, so its name and its neighbours say what it is. */
function addAsideSubject(cues: Cues, page: TokenizedPage, { main, referent }: Candidate): void {
  const { referents } = page.page;
  const sentences = page.sentencesWith(SUBJECT);
  const sentence = sentences.findLast((sentence) => sentence <= main) ?? sentences[0];
  const site = sentence === undefined ? undefined : page.siteOf(SUBJECT, sentence);
  const [own, other] = [at(referents, SUBJECT), at(referents, referent)];
  cues.add('aside', sentences[0] === 0 && page.siteOf(SUBJECT, 0).token < 2, Math.min(4, own.mentions));
  cues.addNameOf('subject name', SUBJECT);
  cues.addName('subject head', hashText(lowerWords(own.name).at(-1) ?? ''));
  cues.add('classes', hashText(own.types[0] ?? ''), hashText(other.types[0] ?? ''), site?.sentence === main);
  if (!site) return;
  const tokens = page.tokensOf(site.sentence);
  const near = (offset: number): number => tokens[site.token + offset]?.id ?? 0;
  cues.add('subject sentence', signedBucket(main - site.sentence));
  cues.add('before subject', near(-2), near(-1));
  cues.add('beside subject', near(-1), near(1));
  cues.add('after subject', near(1), near(2));
  cues.add('verb before subject', tokens[lastBefore(tokens, site.token, ({ isVerb }) => isVerb)]?.id);
  for (const { stem } of tokens.slice(Math.max(0, site.token - 4), site.token + 6))
    cues.add('near subject', stem);
}

const anyWords = wordCues(({ isVerb, word, referent }) => isVerb || (referent === NONE && word.length > 3));

function cuesOf(page: TokenizedPage, candidate: Candidate, topic: readonly number[]): Cues {
  const { referent, main, occurrence } = candidate;
  const { token } = page.siteOf(referent, main);
  const cues = new Cues(page, { sentence: main, token });
  const before = lastBefore(cues.tokens, token, isSubject);
  cues.addPath(before < 0 ? nearest(cues.tokens, token, isSubject) : before);
  cues.add('occurrence', Math.min(4, occurrence));
  cues.shared.push(anyWords(cues.tokens), topic);
  const [own, other] = [SUBJECT, referent].map((i) => lowerWords(at(page.page.referents, i).name));
  cues.add(
    'shared name',
    own?.some((word) => word.length > 3 && other?.includes(word)),
    own?.at(-1) === other?.at(-1),
  );
  if (page.page.aside) addAsideSubject(cues, page, candidate);
  return cues;
}

export function pairsOf(page: TokenizedPage): Pair[] {
  const topic = topicWords(page.page).map((word) => cueOf('topic', hashText(word), 0, 0));
  return [...groupBy(page.page.candidates.entries(), ([, { referent }]) => referent)].map(
    ([referent, own]) => ({
      referent,
      candidates: own.map(([number]) => number),
      cues: () => own.map(([, candidate]) => cuesOf(page, candidate, topic)),
    }),
  );
}

let lastNumber = 0;
/** Stands for a long text that many signatures hold. */
const numberOf = byText(() => ++lastNumber);

/**
 * For each pair of a page's own subject, a text that holds all that its cues depend on, and none of the numbers that
 * an edit elsewhere would shift.
 */
export function pairSignatures({ page }: TokenizedPage): (pair: Omit<Pair, 'cues'>) => string {
  const { referents, sentences, candidates } = page;
  const ofPage = numberOf(`${at(referents, SUBJECT).name}\n${topicWords(page).join()}`);
  const ofSentences = sentences.map(({ text, section, position, mentions }) => {
    const kindOf = (referent: number): string =>
      referent === SUBJECT ? '' : at(referents, referent).value.type;
    const marks = mentions.map(({ start, end, referent }) => `${start} ${end} ${kindOf(referent)}`);
    return numberOf(`${bucket(position)} ${marks.join()} ${section.length} ${section}${text}`);
  });
  return (pair) => {
    const { mentions, ...referent } = at(referents, pair.referent);
    let signature = `${ofPage} ${bucket(mentions)}${JSON.stringify(referent)}`;
    for (const number of pair.candidates) {
      const { main, occurrence } = at(candidates, number);
      const place = at(sentences, main).mentions.findIndex(({ referent }) => referent === pair.referent);
      signature += `${occurrence} ${place} ${at(ofSentences, main)};`;
    }
    return signature;
  };
}
