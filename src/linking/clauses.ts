import {
  ARTICLES,
  CONJUNCTIONS,
  isAdverb,
  isVerb,
  LOCATIVES,
  PREPOSITIONS,
  wordSet,
} from '../text/grammar.js';
import { entityAt, wordAt, type Token } from './tokens.js';

/** How far a noun phrase reaches back from its head, and an aside forward, in tokens. */
const [PHRASE_LENGTH, ASIDE_LENGTH] = [6, 30];
const BREAKS = wordSet(', ; : — – ( " “ said says');
const REPORTED = wordSet('born died b. d. née');

const isPossessive = (tokens: readonly Token[], i: number): boolean => /^['’]$/.test(wordAt(tokens, i + 1));

function verbAt(tokens: readonly Token[], from: number): boolean {
  const i = isAdverb(wordAt(tokens, from)) ? from + 1 : from;
  const word = tokens[i]?.text === wordAt(tokens, i) ? wordAt(tokens, i) : '';
  if (isVerb(word)) return true;
  // "Holm carves" has a verb, where "Holm supporters were" has a plural.
  const isPresent = /^\p{Ll}{2,}[^su']s$/u.test(word) && !PREPOSITIONS.has(word) && !CONJUNCTIONS.has(word);
  return isPresent && !isVerb(wordAt(tokens, i + 1));
}

/** The token after the brackets that open at `i`, if any do. */
export function pastBrackets(tokens: readonly Token[], i: number): number {
  if (wordAt(tokens, i) !== '(') return i;
  return i + 1 + tokens.slice(i, i + ASIDE_LENGTH).findIndex(({ word }) => word === ')');
}

export function precedesVerb(tokens: readonly Token[], i: number): boolean {
  return verbAt(tokens, pastBrackets(tokens, i + 1));
}

/** Whether the phrase that ends at `i` opens a clause, with no verb or preposition to govern it. */
export function opensClause(tokens: readonly Token[], i: number): boolean {
  for (let back = i - 1; back >= Math.max(0, i - PHRASE_LENGTH); back--) {
    const word = wordAt(tokens, back);
    if (BREAKS.has(word) || tokens[back]?.mention?.value.type === 'time') return true;
    if (PREPOSITIONS.has(word)) return CONJUNCTIONS.has(word) && precedesVerb(tokens, i);
    if (CONJUNCTIONS.has(word)) return true;
    if (word.endsWith('ing') && ARTICLES.has(wordAt(tokens, back + 1))) return false;
    // "Retired teacher Ana Voss was …"
    if (isVerb(word)) return back === 0 && precedesVerb(tokens, i);
  }
  return i <= PHRASE_LENGTH;
}

/** Whether a name is a grammatical subject. The first of a sentence may stand far from its verb. */
export function isSubjectName(tokens: readonly Token[], i: number, first: boolean): boolean {
  const [before, next] = [wordAt(tokens, i - 1), wordAt(tokens, i + 1)];
  if (before === 'a' || before === 'an' || isPossessive(tokens, i) || !opensClause(tokens, i)) return false;
  // In "Orla, Tarn, was …" and "Orla, Tarn and …" the comma opens no clause.
  const inSeries = /^(?:,|and|or)$/.test(before) && tokens[i - 2]?.mention?.value.type === 'entity';
  // In "Dale and Fen counties" and "Dale, Fen founded by …" no verb of its own follows.
  const hasOwnVerb =
    (isVerb(next) || before === ',' || /^(?:an?|the|in|at|for)$/.test(wordAt(tokens, i + 2))) &&
    wordAt(tokens, i + 2) !== 'by';
  if (precedesVerb(tokens, i)) return !inSeries || (first && before === ',') || hasOwnVerb;
  if (!first || tokens.slice(0, i).some(({ word }, at) => at > 0 && isVerb(word) && !inFront(tokens, at)))
    return false;
  // "A keen Liberal, he …" describes the subject that follows.
  if (next === ',' && /^(?:he|she|it|they)$/.test(wordAt(tokens, i + 2))) return false;
  if (/^an?$/.test(wordAt(tokens, i - 2))) return false;
  if (inSeries) return next === ',' && /^(?:an?|who)$/.test(wordAt(tokens, i + 2));
  return next === ',' || next === '(' || next === 'and' || next === 'who' || PREPOSITIONS.has(next);
}

/** A participle that leads up to the subject, as in "Born and raised in Orla, …". */
function inFront(tokens: readonly Token[], i: number): boolean {
  return i <= 2 && PREPOSITIONS.has(wordAt(tokens, i + 1)) && !ARTICLES.has(wordAt(tokens, 0));
}

/** Whether a name owns the subject of its clause, as in "Holm's career began". */
export function isPossessorName(tokens: readonly Token[], i: number): boolean {
  return isPossessive(tokens, i) && opensClause(tokens, i);
}

/** The name that a relative clause or a "(born …)" at `i` is about. One that only says where is passed over. */
export function describedName(tokens: readonly Token[], i: number): number | undefined {
  const word = wordAt(tokens, i);
  const describes =
    word === 'who' || word === 'which' || (word === '(' && REPORTED.has(wordAt(tokens, i + 1)));
  const name = wordAt(tokens, i - 1) === ',' ? i - 2 : i - 1;
  if (!describes || !entityAt(tokens, name)) return undefined;
  const before = wordAt(tokens, name - 1);
  const isPlace =
    LOCATIVES.has(before) || before === 'from' || (before === ',' && entityAt(tokens, name - 2));
  return isPlace ? undefined : name;
}

/** Whether the main clause takes up again at `i`, after a relative one. */
export function resumes(tokens: readonly Token[], i: number): boolean {
  const [word, next] = [wordAt(tokens, i), wordAt(tokens, i + 1)];
  return word === ')' || word === ';' || (word === ',' && (verbAt(tokens, i + 1) || next === 'and'));
}
