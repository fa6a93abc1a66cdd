import { once } from 'es-toolkit/function/once';
import type { NameParts } from '../../core/language.js';
import { MINOR_WORDS, nameKey, withoutLegalForm } from './names.js';

const wordSet = (words: string): Set<string> => new Set(words.split(' '));

const GROUP = / (group|holding)s?$/;
const DOMAIN = /(?<=\w) ?\.com\b/i;
/** A firm changes between the forms of one country, and writers mix them up. Any other form is its own. */
const COUNTRIES = new Map(
  Object.entries({
    us: 'inc incorporated corp corporation llc lp llp',
    uk: 'ltd limited plc',
    '': 'co company',
  }).flatMap(([country, forms]) => forms.split(' ').map((form) => [form, country])),
);
/** A longer name is seldom cut to its first word. */
const MOST_WORDS = 3;

/** These follow the name of a whole firm, and writers leave them out. */
const FILLERS = wordSet(
  'communications companies enterprises financial industries international motor motors stores systems technologies',
);
/** These follow the name of a firm to name a part of it, as a country's name does. */
const PARTS = wordSet(
  'africa america americas asia europe pacific uk us usa division foundation labs research studio studios unit ventures',
);
/** A page may call a body by one of these, and the next page another. */
const COMMON = wordSet(
  'agency association bank board club college commission committee company corporation council court department ' +
    'foundation government group institute ministry party partnership school union university',
);

const countryNames = once(() => {
  const [names, letters] = [
    new Intl.DisplayNames('en', { type: 'region' }),
    [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'],
  ];
  const all = letters.flatMap((first) => letters.map((second) => names.of(first + second) ?? ''));
  return new Set(all.filter(({ length }) => length > 2).map(nameKey));
});

function namesPart(words: string[]): boolean {
  return words.some((word, n) => PARTS.has(word) || countryNames().has(words.slice(n).join(' ')));
}

/** "Dale-Mart" is "Dalemart". */
const stemOf = (words: string[]): string => words.join('').replace('isation', 'ization');

function split(name: string): { words: string[]; traits: NameParts['traits'] } {
  const key = nameKey(name.replace(DOMAIN, ''));
  const named = withoutLegalForm(withoutLegalForm(key));
  const legal = key.slice(named.length).split(' ').at(-1) ?? '';
  const country = COUNTRIES.get(legal) ?? legal;
  const form = country && `${country} ${GROUP.exec(named)?.[1] === 'holding' ? 'holding' : 'firm'}`;
  const words = named.replace(GROUP, '').split(' ');
  return {
    words: words.filter((word, n) => !n || word !== 'and'),
    traits: legal || GROUP.test(named) || DOMAIN.test(name) ? { form } : {},
  };
}

function shortsOf(words: string[]): NonNullable<NameParts['shorts']> {
  const [first = '', ...rest] = words;
  const own = words.slice(0, words.findLastIndex((word) => !FILLERS.has(word)) + 1);
  const hasHead = rest[0] && words.length <= MOST_WORDS && !MINOR_WORDS.has(rest[0]) && !namesPart(rest);
  const isPlaced = /^u[sk]$/.test(first) && rest.length > 1;
  return {
    likely: own.length && own.length < words.length ? [stemOf(own)] : [],
    possible: isPlaced ? [stemOf(rest)] : hasHead && !COMMON.has(first) ? [stemOf([first])] : [],
  };
}

export function firmParts(name: string): NameParts {
  const { words, traits } = split(name);
  return { stem: stemOf(words), shorts: shortsOf(words), traits };
}

function isWithin<T>(some: T[], all: T[]): boolean {
  let next = 0;
  return some.every((one) => (next = all.indexOf(one, next) + 1));
}

/** Whether an alias is some of a firm's words, the start of its name, or capitals that are taken from it. */
export function abbreviates(alias: string, name: string): boolean {
  const [short, full] = [split(alias).words, split(name).words];
  const [letters, all] = [short.join(''), full.join('')];
  if (letters.length < 2 || letters.length >= all.length || COMMON.has(letters)) return false;
  if (all.startsWith(letters)) return !namesPart(full.slice(short.length));
  const isAcronym = /^\p{Lu}[\p{Lu}.&]+$/u.test(alias) && letters[0] === all[0];
  return isAcronym ? isWithin([...letters], [...nameKey(name)]) : isWithin(short, full);
}
