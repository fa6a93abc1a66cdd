import type { EntityKind } from '../../../schemas/value.js';
import type { NameParts } from '../../core/language.js';
import { firmParts } from './firm-names.js';
import { fullGivenName } from './given-names.js';
import { GENERATION, nameKey } from './names.js';

const HONORIFICS = /^(?:(?:mr|mrs|ms|miss|dr|prof|professor|sir|dame|rev) )+/;
const POSSESSIVE = /['’]s$/;

/** A son is not his father, so "Jr." stays in the stem. */
function personParts(name: string): NameParts {
  const bare = nameKey(name).replace(HONORIFICS, '');
  const [given = '', ...others] = bare.replace(GENERATION, '').split(' ');
  const [surname, middle] = [others.at(-1), others.slice(0, -1).join(' ')];
  const generation = GENERATION.exec(bare)?.[0] ?? '';
  return {
    stem: surname ? `${fullGivenName(given)} ${surname}${generation}` : '',
    traits: middle ? { middle } : {},
  };
}

export function nameParts(name: string, kind: EntityKind): NameParts {
  if (kind !== 'person' && kind !== 'organization') return { stem: nameKey(name), traits: {} };
  return (kind === 'person' ? personParts : firmParts)(name.replace(POSSESSIVE, ''));
}
