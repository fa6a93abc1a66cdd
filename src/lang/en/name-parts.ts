import type { EntityKind } from '../../../schemas/value.js';
import type { NameParts } from '../../core/language.js';
import { GENERATION, MINOR_WORDS, nameKey, withoutLegalForm } from './names.js';

const HONORIFICS = /^(?:(?:mr|mrs|ms|miss|dr|prof|professor|sir|dame|rev) )+/;
const POSSESSIVE = /['’]s$/;
const GROUP = / (group|holding)s?$/;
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

/** A son is not his father, so "Jr." stays in the stem. */
function personParts(key: string): NameParts {
  const bare = key.replace(HONORIFICS, '');
  const [given = '', ...others] = bare.replace(GENERATION, '').split(' ');
  const [surname, middle] = [others.at(-1), others.slice(0, -1).join(' ')];
  const generation = GENERATION.exec(bare)?.[0] ?? '';
  return { stem: surname ? `${given} ${surname}${generation}` : '', traits: middle ? { middle } : {} };
}

function firmParts(key: string): NameParts {
  const named = withoutLegalForm(withoutLegalForm(key));
  const legal = key.slice(named.length).split(' ').at(-1) ?? '';
  const country = COUNTRIES.get(legal) ?? legal;
  const form = country && `${country} ${GROUP.exec(named)?.[1] === 'holding' ? 'holding' : 'firm'}`;
  const words = named.replace(GROUP, '').split(' ');
  const [first, second] = words;
  const hasHead = second && words.length <= MOST_WORDS && !MINOR_WORDS.has(second);
  return {
    stem: words.filter((word, n) => !n || word !== 'and').join(' '),
    ...(hasHead && { head: first }),
    traits: legal || GROUP.test(named) ? { form } : {},
  };
}

export function nameParts(name: string, kind: EntityKind): NameParts {
  if (kind !== 'person' && kind !== 'organization') return { stem: nameKey(name), traits: {} };
  const key = nameKey(name.replace(POSSESSIVE, ''));
  return kind === 'person' ? personParts(key) : firmParts(key);
}
