import { UsageError } from '../../src/core/ports/errors.js';

export const WIKIDATA = 'https://www.wikidata.org';
export const EVENT_STREAMS = 'https://stream.wikimedia.org';

const PROJECT = 'wikibooks|wikinews|wikiquote|wikisource|wikiversity|wikivoyage|wiktionary';
const WIKI_NAME = new RegExp(`^([a-z]{2,3}(?:_[a-z]+)*|simple|test2?)(wiki|${PROJECT})$`);
const WIKIMEDIA_HOST = new RegExp(
  `(?:^|\\.)(?:wikipedia|wikidata|wikimedia|mediawiki|${PROJECT})\\.org\\.?$`,
);
const PROJECT_HOST = new RegExp(`^([a-z0-9-]+)\\.(?:m\\.)?(wikipedia|${PROJECT})\\.org$`);

export function isWikimedia({ hostname }: URL): boolean {
  return WIKIMEDIA_HOST.test(hostname);
}

export function httpUrl(flag: string, text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UsageError(`${flag} must be a URL that starts with https:// or http://`);
  if (url.username || url.password) throw new UsageError(`${flag} must hold no user or password`);
  return url;
}

/** The `api.php` of a site that is given by that URL, by its root, or by one of its pages. */
export function apiUrl(flag: string, text: string): URL {
  const url = httpUrl(flag, text);
  const script = /^(.*)\/(?:api|index)\.php(?:\/.*)?$/.exec(url.pathname)?.[1];
  const root = url.pathname.replace(/\/wiki(?:\/.*)?$|\/w\/?$|\/$/, '');
  url.pathname = `${script ?? `${root}/w`}/api.php`;
  url.search = url.hash = '';
  return url;
}

/** The API of a wiki that is given by its Wikimedia name, its Wikimedia host or a URL. */
export function wikiApiUrl(wiki: string): URL {
  if (wiki.includes('://')) return apiUrl('--wiki', wiki);
  const name = wiki.trim().toLowerCase();
  const [, language, project] = WIKI_NAME.exec(name) ?? [];
  const host = language
    ? `${language.replaceAll('_', '-')}.${project === 'wiki' ? 'wikipedia' : project}.org`
    : name;
  if (PROJECT_HOST.test(host)) return apiUrl('--wiki', `https://${host}`);
  throw new UsageError(`--wiki must be a name such as enwiki, or the URL of a wiki's api.php, not "${wiki}"`);
}

/** The name by which Wikidata's sitelinks know a Wikimedia wiki. */
export function siteOf({ hostname }: URL): string | undefined {
  const [, language, project] = PROJECT_HOST.exec(hostname) ?? [];
  return language && `${language.replaceAll('-', '_')}${project === 'wikipedia' ? 'wiki' : project}`;
}
