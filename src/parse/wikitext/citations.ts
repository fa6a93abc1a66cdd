import { decodeHTMLStrict } from 'entities';
import type { Citation } from '../../../schemas/prose.js';
import { byText } from '../../core/memo.js';
import type { Footnote } from './footnotes.js';

const LIMITS = { source: 4000, text: 200, url: 600 };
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

/** What the footnotes of each piece of a page cite. Only those that share a name share one object. */
export function citationsOf(pieces: Footnote[][]): (Citation | undefined)[][] {
  const cite = (content: string): Citation | undefined => (content ? { ...citationOf(content) } : undefined);
  const named = new Map<string, Citation | undefined>();
  for (const footnotes of pieces) {
    for (const { name, content } of footnotes) if (name && !named.get(name)) named.set(name, cite(content));
  }
  return pieces.map((footnotes) =>
    footnotes.map(({ name, content }) => (name ? named.get(name) : cite(content))),
  );
}
