import type { LinkedSentence, Mention } from '../linking/linked-page.js';
import { tokensOf, wordAt, type Token } from '../linking/tokens.js';
import { ARTICLES, AUXILIARIES, CONJUNCTIONS, isAdverb, PREPOSITIONS, wordSet } from '../text/grammar.js';
import { isCapitalised } from '../text/words.js';

const MAY_DENY =
  /\b(?:not?|never|neither|nor|none|cannot|without|than|instead|refus|declin|fail|den[iy])|n['’]t\b/i;
const NEGATORS = wordSet('not never neither nor none cannot');
const REFUSALS = wordSet('refused refuses refusing declined declines declining failed fails failing');
/** "Not only", "no fewer than" and "no longer" all affirm what follows, now or in the past. */
const AFFIRMING = wordSet('only just merely simply least long far longer fewer less more later doubt');
const ENDS_CLAUSE = wordSet(
  '; : — ) but yet although though however instead except while whilst whereas because so when where who whom ' +
    'whose which after before since despite',
);
const SUBJECT_PRONOUNS = wordSet('he she they');
const JOINS = wordSet(', and or nor');
const QUOTES = wordSet('" “ ”');

const isName = (token: Token | undefined): boolean =>
  token !== undefined && (token.mention !== undefined || isCapitalised(token.text));

/** Whether the token denies the rest of its clause. With a capital in mid-sentence it is part of a title. */
function deniesClause(tokens: Token[], i: number): boolean {
  const [before, word, next] = [wordAt(tokens, i - 1), wordAt(tokens, i), wordAt(tokens, i + 1)];
  if ((i > 0 && isName(tokens[i])) || AFFIRMING.has(next) || next === '-') return false;
  if (word === 't') return /^['’]$/.test(before) && wordAt(tokens, i - 2).endsWith('n');
  if (word === 'no') return /^\p{L}/u.test(next) && (i === 0 || AUXILIARIES.has(before) || before === 'at');
  if (word === 'denied' || word === 'denies') return next === 'that' || next.endsWith('ing');
  return NEGATORS.has(word) || (REFUSALS.has(word) && next === 'to');
}

/** These deny only the name that follows them: "without a degree in 1903" leaves the year true. */
function deniesName(tokens: Token[], i: number): boolean {
  const pair = `${wordAt(tokens, i - 1)} ${wordAt(tokens, i)}`;
  return wordAt(tokens, i) === 'without' || pair === 'rather than' || pair === 'instead of';
}

/** Whether a list goes on after a comma or an "and", where another clause might have begun. */
function listGoesOn(tokens: Token[], from: number): boolean {
  let i = from + 1;
  if (/^n?or$/.test(wordAt(tokens, i))) return true;
  if (wordAt(tokens, i) === 'and') i++;
  if (ARTICLES.has(wordAt(tokens, i))) i++;
  if (!isName(tokens[i])) return false;
  while (isName(tokens[i])) i++;
  const next = wordAt(tokens, i);
  return !/^\p{L}/u.test(next) || JOINS.has(next) || PREPOSITIONS.has(next);
}

function endsScope(tokens: Token[], i: number): boolean {
  const word = wordAt(tokens, i);
  if (word === ',' || word === 'and') return !listGoesOn(tokens, i);
  // "Nor did she", "not true that she" and "neither he nor she" stay within the denial.
  const before = wordAt(tokens, i - 1);
  if (SUBJECT_PRONOUNS.has(word)) return !AUXILIARIES.has(before) && !/^(?:that|neither|nor)$/.test(before);
  return ENDS_CLAUSE.has(word);
}

/** Where an aside that opens at `i` closes, as in "did not, however, attend" and "Orla (a port) or Tarn". */
function endOfAside(tokens: Token[], i: number, cue: number): number {
  const closer = wordAt(tokens, i) === '(' ? ')' : wordAt(tokens, i) === ',' && i === cue + 1 ? ',' : '';
  const length = closer ? tokens.slice(i + 1, i + 16).findIndex(({ word }) => word === closer) : -1;
  return i + 1 + length;
}

function endOfScope(tokens: Token[], cue: number, quoted: boolean): number {
  let i = cue + 1;
  for (; i < tokens.length && !(quoted && QUOTES.has(wordAt(tokens, i))); i++) {
    const aside = endOfAside(tokens, i, cue);
    if (aside > i) i = aside;
    else if (endsScope(tokens, i)) break;
  }
  return i;
}

/** The name that opens a denied clause, as in "Orla FC never signed him". */
function headOf(tokens: Token[], cue: number): Token[] {
  let i = cue - 1;
  const isHelper = (word: string): boolean => AUXILIARIES.has(word) || isAdverb(word) || /^['’]$/.test(word);
  while (cue - i < 4 && isHelper(wordAt(tokens, i))) i--;
  const before = i - (ARTICLES.has(wordAt(tokens, i - 1)) ? 2 : 1);
  const opens = before < 0 || wordAt(tokens, before) === ';' || CONJUNCTIONS.has(wordAt(tokens, before));
  return opens && tokens[i]?.mention?.value.type === 'entity' ? tokens.slice(i, i + 1) : [];
}

/** The mentions that stand in a negated clause, of which the sentence therefore states nothing. */
export function deniedMentions(sentence: LinkedSentence): Set<Mention> {
  const tokens = MAY_DENY.test(sentence.text) ? tokensOf(sentence) : [];
  const denied: Token[][] = [];
  let quoted = false;
  for (let i = 0; i < tokens.length; i++) {
    if (QUOTES.has(wordAt(tokens, i))) quoted = !quoted;
    if (deniesName(tokens, i)) {
      const next = tokens
        .slice(i + 1, i + 4)
        .find(({ word }) => !ARTICLES.has(word) && !PREPOSITIONS.has(word));
      if (next) denied.push([next]);
    } else if (deniesClause(tokens, i)) {
      const end = endOfScope(tokens, i, quoted);
      const scope = tokens.slice(i, end);
      // "Did not join Orla FC until 1990" says that he joined.
      if (!scope.some(({ word }) => word === 'until' || word === 'till'))
        denied.push(headOf(tokens, i), scope);
      if (scope.filter(({ word }) => QUOTES.has(word)).length % 2) quoted = !quoted;
      i = end - 1;
    }
  }
  return new Set(denied.flat().flatMap(({ mention }) => mention ?? []));
}
