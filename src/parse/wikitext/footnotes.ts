import { citationMark, MAX_CITATIONS } from './marks.js';

const NAME = /\bname\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s/>]+))/i;
const SHORT_NOTE = /\{\{ ?sfn[pm]? ?\|([^{}]{1,300})\}\}/gi;

/** A `<ref>` tag. One that has a name may be given its content elsewhere on the page. */
export interface Footnote {
  name?: string;
  content: string;
}

/** Gathers footnotes, and gives the marks that stand for them in the text. */
export class Footnotes {
  readonly all: Footnote[] = [];
  readonly #named = new Map<string, number>();

  add(tag: string, content = ''): string {
    const name = NAME.exec(tag)?.slice(1).find(Boolean)?.trim();
    const number = this.#named.get(name ?? '') ?? this.all.length;
    if (number >= MAX_CITATIONS) return '';
    if (name) this.#named.set(name, number);
    (this.all[number] ??= { name, content: '' }).content ||= content.trim();
    return citationMark(number);
  }

  /** A short footnote is a template that names an author, a year and a page. */
  markShortOnes(wikitext: string): string {
    return wikitext.replace(
      SHORT_NOTE,
      (whole, parts: string) => whole + this.add('', parts.replace(/\|\s*(pp?)\s*=/, ', $1. ')),
    );
  }
}
