import type { Candidate } from '../../../schemas/groups.js';
import { SUBJECT } from '../../labeling/candidates.js';
import { at, groupBy } from '../../lists.js';
import { lowerWords } from '../../text/words.js';
import { NONE, topicWords } from '../features.js';
import { hashText } from '../random.js';
import { Cues, lastBefore, nearest, signedBucket, type CueBag } from './cues.js';
import type { Token } from './lexicon.js';
import type { TokenizedPage } from './tokens.js';

/** The subject and one value, with a bag of cues for each of its candidates. */
export interface Pair {
  referent: number;
  candidates: number[];
  bags: () => readonly CueBag[];
}

const isSubject = ({ referent }: Token): boolean => referent === SUBJECT;

/** A subject that the page is not about has no defining sentence, so its name and its neighbours say what it is. */
function addAsideSubject(cues: Cues, page: TokenizedPage, { main, referent }: Candidate): void {
  const { referents } = page.page;
  const sites = at(page.sites, SUBJECT);
  const site = sites.findLast(({ sentence }) => sentence <= main) ?? sites[0];
  const [own, other] = [at(referents, SUBJECT), at(referents, referent)];
  cues.add('aside', sites[0]?.sentence === 0 && sites[0].token < 2, Math.min(4, own.mentions));
  cues.addNameOf('subject name', SUBJECT);
  cues.addName('subject head', hashText(lowerWords(own.name).at(-1) ?? ''));
  cues.add('classes', hashText(own.types[0] ?? ''), hashText(other.types[0] ?? ''), site?.sentence === main);
  if (!site) return;
  const tokens = at(page.sentences, site.sentence);
  const near = (offset: number): number => tokens[site.token + offset]?.id ?? 0;
  cues.add('subject sentence', signedBucket(main - site.sentence));
  cues.add('before subject', near(-2), near(-1));
  cues.add('beside subject', near(-1), near(1));
  cues.add('after subject', near(1), near(2));
  cues.add('verb before subject', tokens[lastBefore(tokens, site.token, ({ isVerb }) => isVerb)]?.id);
  for (const { stem } of tokens.slice(Math.max(0, site.token - 4), site.token + 6))
    cues.add('near subject', stem);
}

function bagOf(page: TokenizedPage, candidate: Candidate, topic: readonly number[]): CueBag {
  const { referent, main, occurrence } = candidate;
  const token = at(page.sentences, main).findIndex((token) => token.referent === referent);
  const cues = new Cues(page, { sentence: main, token });
  const before = lastBefore(cues.tokens, token, isSubject);
  cues.addPath(before < 0 ? nearest(cues.tokens, token, isSubject) : before);
  cues.add('occurrence', Math.min(4, occurrence));
  for (const { isVerb, stem, word, referent } of cues.tokens)
    if (isVerb || (referent === NONE && word.length > 3)) cues.add('any word', stem);
  const [own, other] = [SUBJECT, referent].map((i) => lowerWords(at(page.page.referents, i).name));
  cues.add(
    'shared name',
    own?.some((word) => word.length > 3 && other?.includes(word)),
    own?.at(-1) === other?.at(-1),
  );
  if (page.page.aside) addAsideSubject(cues, page, candidate);
  for (const word of topic) cues.add('topic', word);
  return cues.bag;
}

export function pairsOf(page: TokenizedPage): Pair[] {
  const topic = topicWords(page.page).map(hashText);
  return [...groupBy(page.page.candidates.entries(), ([, { referent }]) => referent)].map(
    ([referent, own]) => ({
      referent,
      candidates: own.map(([number]) => number),
      bags: () => own.map(([, candidate]) => bagOf(page, candidate, topic)),
    }),
  );
}
