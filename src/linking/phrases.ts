import { wordSet } from '../text/grammar.js';
import type { Span } from '../text/span.js';
import {
  describedName,
  isPossessorName,
  isSubjectName,
  opensClause,
  precedesVerb,
  resumes,
} from './clauses.js';
import type { Mention, NamedEntity } from './linked-page.js';
import { type Gender, PERSON_NOUNS } from './person-words.js';
import { entityAt, wordAt, type Token } from './tokens.js';

/** What an anaphor asks of its antecedent. A description is one such as "the company". */
export type Agreement = Gender | 'neuter' | 'plural' | 'description';

/** A name, an anaphor, or a person who is left unnamed ("her father"). */
export interface Phrase extends Span {
  entity?: NamedEntity;
  anaphor?: Agreement;
  gender?: Gender;
  /** A `subject` is that of a clause, or its possessor. An `object` cannot mean its own clause's subject. */
  role?: 'subject' | 'object';
  /** Whether its clause is a subordinate one. */
  minor?: boolean;
  /** The subject to which an "and" joins it. */
  partner?: Phrase;
}

export interface ParsedSentence {
  phrases: Phrase[];
  /** The subjects of the clause in which each mention stands. */
  subjectsOf: Map<Mention, Phrase[]>;
}

const PRONOUNS = new Map(
  Object.entries({
    male: 'he him his himself',
    female: 'she her hers herself',
    neuter: 'it its itself',
    plural: 'they them their themselves',
  }).flatMap(([agreement, forms]) => forms.split(' ').map((form) => [form, agreement as Agreement] as const)),
);
const NOMINATIVES = wordSet('he she they');
const POSSESSIVES = wordSet('his her its their');
const DESCRIPTIONS = wordSet('company firm band group club team party organisation organization university');
const SUBORDINATORS = wordSet(
  'while when where because although though that which after before since until as if',
);
const AFTER_OBJECT = /^(?:[.,;]|an?|the|to|in|at|on|as|for|from|with|and|that)?$/;
const EMPTY_IT =
  /^(?:(?:is|was|has been) (?:(?:\S+ ){1,2}(?:that|whether|until)|(?:in|at|from|during) (?:\S* ){1,3}that)|seems|seemed|appears|rained|snowed)\b/;
/** A sentence's subject is looked for this far in, which keeps the work linear. */
const OPENING = 40;

export function agreementOf(word: string): Agreement | undefined {
  return PRONOUNS.get(word.toLowerCase());
}

const following = (tokens: readonly Token[], i: number, count: number): string[] =>
  tokens.slice(i + 1, i + 1 + count).map(({ word }) => word);

/** "Her career began in Orla" is about her, but "Her father was born in Orla" is not. */
function ownsPerson(tokens: readonly Token[], i: number): boolean {
  return following(tokens, i, entityAt(tokens, i) ? 4 : 2).some((word) => PERSON_NOUNS.has(word));
}

function pronounRole(tokens: readonly Token[], i: number, word: string, first: boolean): Phrase['role'] {
  if (NOMINATIVES.has(word) || word === 'it') return 'subject';
  const isObject = word === 'her' && !tokens[i + 1]?.mention && AFTER_OBJECT.test(wordAt(tokens, i + 1));
  if (isObject || word === 'him') return 'object';
  return first && POSSESSIVES.has(word) && opensClause(tokens, i) ? 'subject' : undefined;
}

function phraseAt(tokens: readonly Token[], i: number, first: boolean): Phrase | undefined {
  const { start = 0, end = 0, text = '', word = '' } = tokens[i] ?? {};
  const [entity, anaphor] = [entityAt(tokens, i), /^.\p{Ll}/u.test(text) ? agreementOf(text) : undefined];
  if (anaphor && (entity || !tokens[i]?.mention)) {
    const isEmpty = !precedesVerb(tokens, i) || EMPTY_IT.test(following(tokens, i, 6).join(' '));
    // As objects, "it" and "them" mostly stand for common nouns.
    if ((word === 'it' && isEmpty) || word === 'them') return undefined;
    return { start, end, entity, anaphor, role: pronounRole(tokens, i, text.toLowerCase(), first) };
  }
  if (entity) {
    const isSubject = isSubjectName(tokens, i, first) || (first && isPossessorName(tokens, i));
    const minor = SUBORDINATORS.has(wordAt(tokens, wordAt(tokens, i - 1) === 'the' ? i - 2 : i - 1));
    return { start, end, entity, minor, role: isSubject ? 'subject' : undefined };
  }
  const isNoun = PERSON_NOUNS.has(word) || (DESCRIPTIONS.has(word) && wordAt(tokens, i - 1) === 'the');
  if (!isNoun || !precedesVerb(tokens, i) || !opensClause(tokens, i)) return undefined;
  return PERSON_NOUNS.has(word)
    ? { start, end, gender: PERSON_NOUNS.get(word), role: 'subject' }
    : { start: tokens[i - 1]?.start ?? start, end, anaphor: 'description', role: 'subject' };
}

/** Finds a sentence's phrases, and whom each of its mentions is said of. It is a shallow parse, by word lists. */
export function parseSentence(tokens: readonly Token[]): ParsedSentence {
  const phrases = new Map<number, Phrase>();
  const subjectsOf = new Map<Mention, Phrase[]>();
  // What comes before the first subject is said of it too, as in "Born in Orla, she …".
  const opening: Phrase[] = [];
  let [subjects, found] = [opening, false];
  let interrupted: Phrase[] | undefined;

  tokens.forEach(({ mention }, i) => {
    const described = phrases.get(describedName(tokens, i) ?? -1);
    if (described) [interrupted, subjects] = [interrupted ?? subjects, [described]];
    else if (interrupted && resumes(tokens, i)) [subjects, interrupted] = [interrupted, undefined];

    const phrase = phraseAt(tokens, i, !found && i < OPENING);
    if (phrase) phrases.set(i, phrase);
    const partner = /^(?:and|nor)$/.test(wordAt(tokens, i - 1)) ? phrases.get(i - 2) : undefined;
    if (phrase?.entity && partner?.role === 'subject' && subjects.includes(partner)) {
      Object.assign(phrase, { role: 'subject', partner });
      subjects.push(phrase);
    } else if (phrase?.role !== 'subject') {
      if (mention) subjectsOf.set(mention, subjects);
    } else if (found) subjects = [phrase];
    else {
      // "Her father, Hugo, was …" says of her who her father is, and the rest of him.
      if (mention) subjectsOf.set(mention, [...opening]);
      const possessive = POSSESSIVES.has(wordAt(tokens, i)) || isPossessorName(tokens, i);
      found = !(possessive && ownsPerson(tokens, i));
      if (opening.length) subjects = [phrase];
      else opening.push(phrase);
    }
  });
  return { phrases: [...phrases.values()], subjectsOf };
}
