import { LOCATIVES } from '../text/grammar.js';
import { isCapitalised } from '../text/words.js';
import { isLocal } from '../facts/identity.js';
import { isSubjectName } from './clauses.js';
import type { LinkedSentence, Mention, NamedEntity } from './linked-page.js';
import { COMPANY_ENDINGS } from './person-words.js';
import { combine, cuesAt, introduction, isPersonal, type Profile } from './profiles.js';
import { surnameOf } from './subject-names.js';
import { entityAt, tokensOf, wordAt, type Token } from './tokens.js';

interface Bearer extends Profile {
  entity: NamedEntity;
  wasSubject: boolean;
}

/** More bearers of one short name than this are never told apart. */
const MAX_BEARERS = 8;

/** The surname, given name and both for a person; for anything else its initials, or its name less "Inc.". */
function shortForms(name: string, profile: Profile): string[] {
  const words = name.split(/,? /);
  if (words.length < 2) return [];
  const [given = ''] = words;
  const initials = [words, words.filter(isCapitalised)]
    .filter(({ length }) => length > (isPersonal(profile) ? 2 : 1))
    .map((parts) => parts.map((part) => part.charAt(0).toUpperCase()).join(''));
  const surname = isPersonal(profile) ? surnameOf(name) : undefined;
  if (surname) {
    const particle = words.findIndex((word) => !isCapitalised(word));
    const family = particle > 0 ? words.slice(particle).join(' ') : words.slice(-2).join(' ');
    const opening = family.charAt(0).toUpperCase() + family.slice(1);
    return [...initials, surname, given, `${given} ${surname}`, family, opening];
  }
  const isFirm = COMPANY_ENDINGS.has(words.at(-1)?.toLowerCase().replace('.', '') ?? '');
  return isFirm ? [...initials, words.slice(0, -1).join(' ')] : initials;
}

/** Of several bearers, a title such as "Mrs" may leave one, or only one may have been a subject so far. */
function bearerAt(tokens: Token[], i: number, bearers: Bearer[]): Bearer | undefined {
  const { gender } = introduction(tokens, i) ?? {};
  // Jack London may well live in London, or own the London Hotel.
  const isPlace = LOCATIVES.has(wordAt(tokens, i - 1)) && !/^['’]$/.test(wordAt(tokens, i + 1));
  const fitting = bearers.filter(
    (bearer) => !(isPlace && isPersonal(bearer)) && (!gender || (bearer.gender ?? gender) === gender),
  );
  const [bearer, rival] = fitting.length > 1 ? fitting.filter(({ wasSubject }) => wasSubject) : fitting;
  return rival || bearers.length > MAX_BEARERS ? undefined : bearer;
}

/** The name that "Tarn Water Board (TaWa)" defines an abbreviation for. */
function abbreviated(tokens: Token[], i: number): NamedEntity | undefined {
  const { text = '' } = tokens[i] ?? {};
  const inBrackets = wordAt(tokens, i - 1) === '(' && wordAt(tokens, i + 1) === ')';
  const isShort = /^\p{Lu}\p{Ll}{0,2}\p{Lu}\p{L}{0,6}$/u.test(text) && tokens[i - 2]?.text[0] === text[0];
  return inBrackets && isShort ? entityAt(tokens, i - 2) : undefined;
}

/**
 * Gives each short name the entity of the earlier full name that it stands for, before any namesake in the knowledge
 * base. One that could stand for several is local. A mention that `isGiven` stays as it is.
 */
export function joinShortNames(
  sentences: readonly LinkedSentence[],
  isGiven: (sentence: number, mention: Mention) => boolean,
  local: (name: string) => NamedEntity,
): LinkedSentence[] {
  const byId = new Map<string, Bearer>();
  const byForm = new Map<string, Bearer[]>();
  const meanings = new Map<Mention, NamedEntity>();
  const upgrades = new Map<string, NamedEntity>();
  const claim = (form: string, bearer: Bearer): void => {
    const bearers = byForm.get(form) ?? [];
    if (bearers.length <= MAX_BEARERS && !bearers.includes(bearer)) byForm.set(form, [...bearers, bearer]);
  };

  sentences.forEach((sentence, number) => {
    const tokens = tokensOf(sentence);
    tokens.forEach(({ text, mention }, i) => {
      const own = entityAt(tokens, i);
      if (!own || !mention) return;
      const given = isGiven(number, mention);
      const defined = given ? undefined : byId.get(abbreviated(tokens, i)?.id ?? '');
      if (defined) byForm.set(text, [defined]);
      const bearers = given ? [] : (byForm.get(text) ?? []);
      const full = bearerAt(tokens, i, bearers);
      // The knowledge base may know "Mira Okel" and "TWB", but not the full names that came first.
      const isTelling = text.includes(' ') || defined !== undefined;
      if (full && isTelling && isLocal(full.entity.id) && !isLocal(own.id)) upgrades.set(full.entity.id, own);
      const entity = full?.entity ?? (bearers.length > 1 && !text.includes(' ') ? local(text) : own);
      meanings.set(mention, entity);

      const bearer = byId.get(entity.id) ?? { entity, wasSubject: false };
      byId.set(entity.id, Object.assign(bearer, combine(bearer, cuesAt(tokens, i))));
      bearer.wasSubject ||= isSubjectName(tokens, i, i < 3);
      if (!full) for (const form of shortForms(text, bearer)) if (form !== text) claim(form, bearer);
    });
  });

  return sentences.map((sentence) => ({
    ...sentence,
    mentions: sentence.mentions.map((mention) => {
      const meant = meanings.get(mention);
      return meant ? { ...mention, value: upgrades.get(meant.id) ?? meant } : mention;
    }),
  }));
}
