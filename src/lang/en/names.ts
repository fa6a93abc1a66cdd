import { byText } from '../../core/memo.js';
import { DEGREES } from './degrees.js';

const LEGAL_FORM =
  / (?:inc|incorporated|corp|corporation|co|company|ltd|limited|llc|llp|lp|plc|ag|gmbh|ab|asa?|oyj?|nv|bv|sa|spa|pty)$/;
export const GENERATION = / (?:jr|sr|ii|iii|iv)$/;
export const MINOR_WORDS = new Set(['of', 'the', 'and', 'for', 'de']);

/** A page asks about each of its names many times, and again at each edit. */
export const nameKey = byText((name) =>
  name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}.'’]/gu, '')
    .replace(/[^\p{L}\p{N}+#]+/gu, ' ')
    .trim()
    .replace(/^the /, ''),
);

export const withoutLegalForm = (key: string): string => key.replace(LEGAL_FORM, '');

export const hasLegalForm = (name: string): boolean => LEGAL_FORM.test(nameKey(name));

function personalNames(key: string): string[] {
  const words = key.replace(GENERATION, '').split(' ');
  const [given = '', surname = ''] = [words[0], words.at(-1)];
  const surnames = words.map((_, n) => words.slice(n).join(' '));
  return [...surnames, given, `${given} ${surname}`];
}

function firmNames(key: string): string[] {
  const words = withoutLegalForm(key).split(' ');
  const initials = (some: string[]): string => some.map((word) => word[0]).join('');
  const major = key.split(' ').filter((word) => !MINOR_WORDS.has(word));
  const heads = words.map((_, n) => words.slice(0, n + 1).join(' '));
  return [...heads, ...(major.length > 1 ? [initials(major), initials(words)] : [])];
}

export function shortNames(name: string, kind: 'person' | 'organization'): string[] {
  const key = nameKey(name);
  return [...new Set(kind === 'person' ? personalNames(key) : firmNames(key))].filter(
    (short) => short !== key,
  );
}

const TITLES = new Map(
  Object.entries(DEGREES).flatMap(([title, terms]) =>
    [title, ...terms].map((term) => [nameKey(term), title]),
  ),
);

export function titleOf(term: string): string | undefined {
  const key = nameKey(term);
  return TITLES.get(key) ?? TITLES.get(key.replace(/ (?:degree|hons)$/, ''));
}
