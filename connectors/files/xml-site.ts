import { pageUrl } from '../../src/parse/page-url.js';
import type { XmlElement } from './xml-elements.js';

/** The names that every wiki accepts, in any language. */
const CANONICAL_NAMESPACE =
  /^(Talk|Special|Media|(User|Project|Wikipedia|File|Image|MediaWiki|Template|Help|Category)( talk)?)$/;

/** What a dump's `<siteinfo>` says, as far as it has one. */
export class SiteInfo {
  #dbname?: string;
  #base?: URL;
  readonly #namespaces = new Set<string>();

  note({ path, text }: XmlElement): void {
    const value = text.trim();
    if (path === 'siteinfo/dbname') this.#dbname = value;
    if (path === 'siteinfo/namespaces/namespace' && value) this.#namespaces.add(value);
    if (path !== 'siteinfo/base') return;
    const base = value.replace(/^\/\//, 'https://');
    this.#base = URL.canParse(base) ? new URL(base) : undefined;
  }

  /** Old exports have no `dbname`, and their pages must still be those of newer dumps and of the live wiki. */
  get source(): string | undefined {
    const language = this.#wikipediaLanguage;
    return this.#dbname || (language ? `${language.replaceAll('-', '_')}wiki` : this.#base?.host);
  }

  /** For exports before 0.6, which have no `<ns>`. */
  isArticle(title: string): boolean {
    const prefix = title.slice(0, Math.max(0, title.indexOf(':')));
    return !this.#namespaces.has(prefix) && !CANONICAL_NAMESPACE.test(prefix);
  }

  url(title: string): string | undefined {
    const articlePath = this.#articlePath;
    return articlePath && pageUrl(articlePath, title);
  }

  get #wikipediaLanguage(): string | undefined {
    return this.#base?.host.match(/^([a-z-]+)\.wikipedia\.org$/)?.[1];
  }

  /** `<base>` is the URL of the main page. */
  get #articlePath(): string | undefined {
    if (!this.#base) return undefined;
    const { origin, host, pathname, searchParams } = this.#base;
    if (this.#wikipediaLanguage) return `https://${host}/wiki/$1`;
    if (searchParams.has('title')) return `${origin}${pathname}?title=$1`;
    const folder = /^(\/wiki\/(?!index\.php)|.*?\.php\/|.*\/)(?=[^/])/.exec(pathname)?.[1];
    return folder && !pathname.endsWith('/') ? `${origin}${folder}$1` : undefined;
  }
}
