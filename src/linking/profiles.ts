import type { Entity } from '../../schemas/entity.js';
import { HUMAN, typesOf } from '../facts/classes.js';
import { ARTICLES, isVerb, LOCATIVES, PREPOSITIONS, wordSet } from '../text/grammar.js';
import { pastBrackets } from './clauses.js';
import {
  type Gender,
  GIVEN_NAMES,
  ORGANISATION_NOUNS,
  ORGANISATION_WORDS,
  THING_NOUNS,
  PERSON_NOUNS,
  THING_WORDS,
  TITLES,
} from './person-words.js';
import { entityAt, wordAt, type Token } from './tokens.js';

/** What decides which pronouns fit a name. A `personal name` only has the shape of one. */
export interface Profile {
  kind?: 'person' | 'personal name' | 'organisation' | 'thing';
  gender?: Gender;
}

/** Organisation, business, company, public company, enterprise, university, band, football club and party. */
const ORGANISATIONS = wordSet('Q43229 Q4830453 Q783794 Q891723 Q6881511 Q3918 Q215380 Q476028 Q7278');
const GENDERS = new Map<string, Gender>([
  ['Q6581097', 'male'],
  ['Q2449503', 'male'],
  ['Q6581072', 'female'],
  ['Q1052281', 'female'],
]);
const PERSONAL_NAME =
  /^\p{Lu}\S*(?: (?:\p{Lu}\S*|de|da|del|della|di|du|la|le|van|von|der|den|bin|al)){1,6}$/u;

export function isPersonal({ kind }: Profile): boolean {
  return kind === 'person' || kind === 'personal name';
}

/** The gender that a title or a noun before a name gives it: "Ms Holm", "her father, Hugo". */
export function introduction(tokens: readonly Token[], i: number): Profile | undefined {
  const before = wordAt(tokens, i - 1);
  const title = tokens[before === '.' ? i - 2 : i - 1]?.text.toLowerCase().replace('.', '') ?? '';
  if (TITLES.has(title)) return { kind: 'person', gender: TITLES.get(title) };
  const noun = before === ',' ? wordAt(tokens, i - 2) : before;
  return PERSON_NOUNS.has(noun) ? { kind: 'person', gender: PERSON_NOUNS.get(noun) } : undefined;
}

/** The kind that the head noun gives in "… is a small shipping company in …". */
function definedKind(tokens: readonly Token[], i: number): Profile['kind'] {
  const copula = pastBrackets(tokens, i + 1);
  if (!/^(?:is|was|are|were)$/.test(wordAt(tokens, copula)) || !ARTICLES.has(wordAt(tokens, copula + 1)))
    return undefined;
  const words = tokens.slice(copula + 2, copula + 12).map(({ word }) => word);
  const end = words.findIndex(
    (word, at) =>
      at > 0 && (/^(?:[,.;]|and|that|which|who)$/.test(word) || PREPOSITIONS.has(word) || isVerb(word)),
  );
  const head = words[end - 1] ?? '';
  if (ORGANISATION_NOUNS.has(head)) return 'organisation';
  return THING_NOUNS.has(head) ? 'thing' : undefined;
}

/** What one mention shows of its entity, by the surest of its cues. */
export function cuesAt(tokens: readonly Token[], i: number): Profile {
  const name = tokens[i]?.text ?? '';
  const words = name.toLowerCase().match(/\p{L}+/gu) ?? [];
  if (words.length > 1 && words.some((word) => ORGANISATION_WORDS.has(word))) return { kind: 'organisation' };

  const defined = definedKind(tokens, i);
  if (defined) return { kind: defined };

  const [given = ''] = name.split(' ', 1);
  const next = [1, 2, 3].map((step) => wordAt(tokens, i + step)).join(' ');
  const introduced = introduction(tokens, i);
  if (introduced || /^(?:(?:was|\(|,) born|(?:, )?who|died|married|graduated|studied)\b/.test(next)) {
    const isPlace = !introduced && next.includes('who') && /^(?:in|at|from|of)$/.test(wordAt(tokens, i - 1));
    if (!isPlace) return { kind: 'person', gender: introduced?.gender ?? GIVEN_NAMES.get(given) };
  }
  if (/^(?:was|were) (?:founded|formed|established|incorporated)|^is headquartered/.test(next))
    return { kind: 'organisation' };

  const before = wordAt(tokens, i - 1);
  const isThing = before === 'the' || LOCATIVES.has(before) || words.some((word) => THING_WORDS.has(word));
  if (isThing && !(GIVEN_NAMES.has(given) && words.length > 1 && isVerb(wordAt(tokens, i + 1))))
    return { kind: 'thing' };
  if (!PERSONAL_NAME.test(name)) return {};
  return GIVEN_NAMES.has(given)
    ? { kind: 'person', gender: GIVEN_NAMES.get(given) }
    : { kind: 'personal name' };
}

const SURENESS = [undefined, 'personal name', 'thing', 'person', 'organisation'];

export function combine(known: Profile = {}, cues: Profile): Profile {
  const kind = SURENESS.indexOf(cues.kind) > SURENESS.indexOf(known.kind) ? cues.kind : known.kind;
  return { kind, gender: known.gender ?? cues.gender };
}

/** What a text's own words show of each entity that it names, by id. */
export function textProfiles(sentences: readonly Token[][]): Map<string, Profile> {
  const profiles = new Map<string, Profile>();
  for (const tokens of sentences) {
    tokens.forEach((_, i) => {
      const id = entityAt(tokens, i)?.id;
      if (id) profiles.set(id, combine(profiles.get(id), cuesAt(tokens, i)));
    });
  }
  return profiles;
}

/** What an item's class (P31) and gender (P21) add to the text's cues, if it has either. */
export function itemProfile(item: Entity, cues: Profile = {}): Profile | undefined {
  const types = typesOf(item);
  const sex = item.statements.find(({ property }) => property === 'P21')?.value;
  if (sex?.type === 'entity') return { kind: 'person', gender: GENDERS.get(sex.id) };
  if (types.includes(HUMAN)) return { kind: 'person', gender: cues.gender };
  const isOrganisation = cues.kind === 'organisation' || types.some((type) => ORGANISATIONS.has(type));
  return types.length ? { kind: isOrganisation ? 'organisation' : 'thing' } : undefined;
}
