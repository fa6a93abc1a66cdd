import type { Evidence } from '../../../schemas/fact.js';

const WIKIPEDIA = /^([a-z]{2,3}(?:_[a-z]+)*|simple)wiki$/;
const WIKIMEDIA = /\.(?:wiki(?:pedia|media|data|books|news|quote|source|versity|voyage)|wiktionary)\.org$/;

/** A link to the very revision, if it is a MediaWiki's, and else to the page. Only a web address will do, less its password. */
export function revisionUrl({
  source,
  url = '',
  title,
  revisionId,
}: Omit<Evidence, 'text' | 'sentences'>): string | undefined {
  const [isNumbered, language] = [/^\d+$/.test(revisionId), WIKIPEDIA.exec(source)?.[1]];
  const derived =
    language && isNumbered ? `https://${language.replaceAll('_', '-')}.wikipedia.org/w/index.php` : '';
  if (!URL.canParse(url || derived)) return undefined;
  const link = new URL(url || derived);
  if (!/^https?:$/.test(link.protocol)) return undefined;
  [link.username, link.password] = ['', ''];
  if (!url && title) link.searchParams.set('title', title.replaceAll(' ', '_'));
  if (isNumbered && /\/wiki\/|\/index\.php/.test(link.pathname)) link.searchParams.set('oldid', revisionId);
  // What `URL` leaves as it is, and Turtle or QuickStatements would read as their own marks.
  return link.href.replace(/[|^`{}\\"<> ]/g, encodeURIComponent);
}

/** A link to what another revision of the same page changed, if the page is a MediaWiki's. */
export function diffUrl(
  evidence: Omit<Evidence, 'text' | 'sentences'>,
  revisionId: string,
): string | undefined {
  const link = revisionUrl({ ...evidence, revisionId });
  if (!link || new URL(link).searchParams.get('oldid') !== revisionId) return undefined;
  const diff = new URL(link);
  diff.searchParams.set('diff', 'prev');
  return diff.href;
}

/** Wikidata's "Wikimedia import URL" is only for a revision of a Wikimedia project. Any other is a "reference URL". */
export function referenceProperty(link: string): string {
  const { hostname, searchParams } = new URL(link);
  return WIKIMEDIA.test(hostname) && searchParams.has('oldid') ? 'P4656' : 'P854';
}
