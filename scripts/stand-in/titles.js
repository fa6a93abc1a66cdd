export const CATEGORY = 14;
export const FILE = 6;

export const NAMESPACES = new Map([
  [-2, 'Media'],
  [-1, 'Special'],
  [0, ''],
  [1, 'Talk'],
  [2, 'User'],
  [3, 'User talk'],
  [4, 'Wikipedia'],
  [5, 'Wikipedia talk'],
  [FILE, 'File'],
  [7, 'File talk'],
  [8, 'MediaWiki'],
  [9, 'MediaWiki talk'],
  [10, 'Template'],
  [11, 'Template talk'],
  [12, 'Help'],
  [13, 'Help talk'],
  [CATEGORY, 'Category'],
  [15, 'Category talk'],
  [100, 'Portal'],
  [118, 'Draft'],
]);

const BY_NAME = new Map([
  ...[...NAMESPACES].map(([ns, name]) => [name.toLowerCase(), ns]),
  ['project', 4],
  ['image', FILE],
]);
const INTERWIKI = new Set(['commons', 'd', 'de', 'fr', 'wikt', 'wiktionary']);
const SPACES = /[ _\u00a0\u1680\u180e\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+/g;
const ILLEGAL = /[<>[\]{}|\ufffd]|[^ -~\u0080-\u{10ffff}]|%[0-9a-f]{2}|&[a-z0-9]+;/iu;
const MAX_BYTES = 255;

/**
 * Reads a title as MediaWiki does. `title` has the namespace's prefix and `name` does not.
 * @returns {{ ns: number, title: string, name: string, fragment?: string, interwiki?: string } | { invalid: string }}
 */
export function parseTitle(input, defaultNamespace = 0) {
  const text = input
    .normalize('NFC')
    .replace(/[\u200e\u200f\u202a-\u202e]/g, '')
    .replace(SPACES, ' ');
  const [, colon, path, fragment] = /^ ?(: ?)?([^#]*?) ?(?:#(.*?) ?)?$/s.exec(text);
  const [, prefix, rest] = /^(.+?) ?: ?(.*)$/s.exec(path) ?? [];
  const key = prefix?.toLowerCase();
  const ns = BY_NAME.get(key) ?? (colon ? 0 : defaultNamespace);
  const bare = BY_NAME.has(key) ? rest : path;

  const illegal = ILLEGAL.exec(bare)?.[0];
  if (illegal) return invalid(`contains invalid characters: "${illegal}".`);
  if (INTERWIKI.has(key)) return { ns: 0, title: `${key}:${rest}`, name: rest, fragment, interwiki: key };
  if (!bare) return invalid('is empty or contains only the name of a namespace.');
  if (Buffer.byteLength(bare) > MAX_BYTES) {
    return invalid(`is too long. It must be no longer than ${MAX_BYTES} bytes in UTF-8 encoding.`);
  }
  if (bare.startsWith(':')) return invalid('contains an invalid colon at the beginning.');
  if (/(^|\/)\.\.?(\/|$)/.test(bare)) return invalid('contains a relative path.');
  const name = upperFirst(bare);
  return { ns, title: ns === 0 ? name : `${NAMESPACES.get(ns)}:${name}`, name, fragment };
}

export const underscored = (title) => title.replaceAll(' ', '_');

const invalid = (reason) => ({ invalid: `The requested page title ${reason}` });

/** Wikipedia leaves a letter such as ß alone, whose capital is two letters. */
function upperFirst(name) {
  const [first] = name;
  const capital = first.toUpperCase();
  return capital.length === first.length ? capital + name.slice(first.length) : name;
}
