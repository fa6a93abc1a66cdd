export const [CATEGORY, FILE] = [14, 6];

const SUBJECTS = {
  2: 'User',
  4: 'Wikipedia',
  6: 'File',
  8: 'MediaWiki',
  10: 'Template',
  12: 'Help',
  14: 'Category',
};
export const NAMESPACES = new Map<number, string>([
  [-2, 'Media'],
  [-1, 'Special'],
  [0, ''],
  [1, 'Talk'],
  ...Object.entries(SUBJECTS).flatMap(([ns, name]): [number, string][] => [
    [Number(ns), name],
    [Number(ns) + 1, `${name} talk`],
  ]),
  [100, 'Portal'],
  [118, 'Draft'],
]);
const BY_NAME = new Map([...NAMESPACES].map(([ns, name]) => [name.toLowerCase(), ns]));
BY_NAME.set('project', 4).set('image', FILE);

const INTERWIKI = new Set(['commons', 'd', 'de', 'fr', 'wikt', 'wiktionary']);
const SPACES = /[ _\u00a0\u1680\u180e\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+/g;
const ILLEGAL = /[<>[\]{}|\ufffd]|[^ -~\u0080-\u{10ffff}]|%[0-9a-f]{2}|&[a-z0-9]+;/iu;
const MAX_BYTES = 255;

export type HostedSite = Record<'id' | 'lang' | 'domain', string>;

export function siteOf(id: string): HostedSite {
  if (id === 'wikidatawiki') return { id, lang: 'en', domain: 'www.wikidata.org' };
  const prefix = id.replace(/wiki$/, '');
  return { id, lang: prefix.length <= 3 ? prefix : 'en', domain: `${prefix}.wikipedia.org` };
}

/** `title` has the namespace's prefix, and `name` does not. */
export interface Title {
  ns: number;
  title: string;
  name: string;
  fragment?: string;
  interwiki?: string;
}

/** Reads a title as MediaWiki does, or says why it is none. */
export function parseTitle(input: string, defaultNamespace = 0): Title | { invalid: string } {
  const invalid = (reason: string): { invalid: string } => ({
    invalid: `The requested page title ${reason}`,
  });
  const text = input.normalize('NFC').replace(/[\u200e\u200f\u202a-\u202e]/g, '');
  const [, colon, path = '', fragment] =
    /^ ?(: ?)?([^#]*?) ?(?:#(.*?) ?)?$/s.exec(text.replace(SPACES, ' ')) ?? [];
  const [, prefix = ':', rest = ''] = /^(.+?) ?: ?(.*)$/s.exec(path) ?? [];
  const key = prefix.toLowerCase();
  const ns = BY_NAME.get(key) ?? (colon ? 0 : defaultNamespace);
  const bare = BY_NAME.has(key) ? rest : path;

  const illegal = ILLEGAL.exec(bare)?.[0];
  if (illegal) return invalid(`contains invalid characters: "${illegal}".`);
  if (INTERWIKI.has(key)) return { ns: 0, title: `${key}:${rest}`, name: rest, fragment, interwiki: key };
  if (!bare) return invalid('is empty or contains only the name of a namespace.');
  if (Buffer.byteLength(bare) > MAX_BYTES)
    return invalid(`is too long. It may have ${MAX_BYTES} bytes of UTF-8.`);
  if (bare.startsWith(':')) return invalid('contains an invalid colon at the beginning.');
  if (/(^|\/)\.\.?(\/|$)/.test(bare)) return invalid('contains a relative path.');
  // Wikipedia leaves a letter such as ß alone, whose capital is two letters.
  const name = bare.replace(/^./su, (first) =>
    first.toUpperCase().length > first.length ? first : first.toUpperCase(),
  );
  return { ns, title: ns === 0 ? name : `${NAMESPACES.get(ns)}:${name}`, name, fragment };
}

export function validTitle(input: string, defaultNamespace?: number): Title | undefined {
  const parsed = parseTitle(input, defaultNamespace);
  return 'invalid' in parsed ? undefined : parsed;
}

export const underscored = (title: string): string => title.replaceAll(' ', '_');
