import { decodeHTMLStrict } from 'entities';
import type { Citation } from '../../../schemas/prose.js';
import { byText } from '../../memo.js';
import { citationMark, MAX_CITATIONS } from './marks.js';

const LIMITS = { source: 4000, text: 200, url: 600 };
const NAME = /\bname\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s/>]+))/i;
const SHORT_NOTE = /\{\{ ?sfn[pm]? ?\|([^{}]{1,300})\}\}/gi;
const WEB_ADDRESS = /https?:\/\/[^\s|\]}<>"]+/i;
/** Of each group of a citation template's parameters, the first that it has is shown. */
const SHOWN = [
  ['title', 'chapter'],
  ['work', 'website', 'newspaper', 'journal', 'magazine', 'publisher'],
  ['date', 'year'],
];

const citationOf = byText((source): Citation => {
  const unlinked = source.slice(0, LIMITS.source).replace(/\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]/g, '$1');
  const parameters = new Map(
    Array.from(unlinked.matchAll(/\|\s*([\w-]+)\s*=([^|{}]*)/g), ([, name = '', value = '']) => [
      name.toLowerCase(),
      value.trim(),
    ]),
  );
  const fields = SHOWN.flatMap((names) => names.map((name) => parameters.get(name)).find(Boolean) ?? []);
  const isNamed = SHOWN.slice(0, 2)
    .flat()
    .some((name) => parameters.get(name));
  const words = isNamed ? fields.join(', ') : unlinked.replace(new RegExp(WEB_ADDRESS, 'gi'), ' ');
  const text = decodeHTMLStrict(words.replace(/<[^<>]*>|''+/g, '').replace(/[\s[\]{}|]+/g, ' '))
    .trim()
    .slice(0, LIMITS.text);
  const url = WEB_ADDRESS.exec(parameters.get('url') ?? unlinked)?.[0];
  return { text, ...(url && url.length <= LIMITS.url && { url: decodeHTMLStrict(url) }) };
});

/** A page's `<ref>` tags. One that has a name may be used before it is given its content. */
export class Citations {
  readonly #sources: string[] = [];
  readonly #named = new Map<string, number>();

  /** Gives the mark that stands for it in the text. */
  add(tag: string, content = ''): string {
    const name = NAME.exec(tag)?.slice(1).find(Boolean)?.trim();
    const number = this.#named.get(name ?? '') ?? this.#sources.length;
    if (number >= MAX_CITATIONS) return '';
    if (name) this.#named.set(name, number);
    this.#sources[number] ||= content.trim();
    return citationMark(number);
  }

  /** Marks each short footnote, which names an author, a year and a page. */
  withShortNotes(wikitext: string): string {
    return wikitext.replace(
      SHORT_NOTE,
      (whole, parts: string) => whole + this.add('', parts.replace(/\|\s*(pp?)\s*=/, ', $1. ')),
    );
  }

  /** By their numbers. One that was never given its content is missing. */
  get all(): (Citation | undefined)[] {
    return this.#sources.map((source) => (source ? { ...citationOf(source) } : undefined));
  }
}
