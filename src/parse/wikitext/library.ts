import { LRUCache } from 'lru-cache';
import type Wtf from 'wtf_wikipedia';
import { forgettable } from '../../core/memo.js';
import { onDemand } from '../../core/on-demand.js';
import { GAP } from './marks.js';
import type { TemplateCall } from './template-call.js';

/**
 * The templates that wtf_wikipedia is asked about. They are named one by one because it also renders lists, table
 * cells and quotations as text, reads the clock (`age`), and repeats text without limit (`loop`, `padleft`).
 */
export const LIBRARY_TEMPLATES: ReadonlySet<string> = new Set(
  [
    'nowrap|nobr|small|smaller|midsize|big|bigger|large|larger|huge|resize|noitalic|nobold|nocaps|normal|underline',
    'var|mvar|code|mono|kbd|samp|key press|char|abbr|abbrv|tooltip|not a typo|vanchor|text|sort|url|chem2',
    'color|colour|font color|background color|highlight|bracket|brackets|angbr|angle bracket|gloss',
    'lang|rtl-lang|transl|nihongo|nihongo2|lit|literal|literally|literal translation|aka|a.k.a.|also known as',
    'ndash|en dash|nsndns|–|mdash|em dash|—|snd|snds|spaced ndash|spaced en dash space|non breaking hyphen',
    "sp|spaces|hair space|figure space|narrow no-break space|•|'|`|=|!|,|;|&|colon|ampersand",
    'number sign|dagger|double-dagger|plusminus|pi|flat|sharp|cf.|born in|born-in|died-in|married-in',
    'birth-date|birth-date and age|death-date|death-date and age|start-date|end-date|date|oldstyledate',
    'death year and age|decade|pct|percentage|height|1/2|1/3|2/3|1/4|3/4|radic|sqrt',
    'sortname|no redirect|abbrlink|colored link|uspolabbr|stnlnk|rws|stn|station|metro|tram|sclass|sclass2',
    'baseball year|by|mlb year|nfl year|nfl playoff year|alds year|nlds year',
    'uss|usns|uscgc|usat|usrc|hms|hmas|hmcs|hmnzs|hmt|hdms|hnlms|hnoms|hswms|ins|orp|sms|ss|rms|mv|ms|ps|rv|sv',
  ].flatMap((names) => names.split('|')),
);

/** How many different calls one page may make. Cached ones count, so that a page always reads the same. */
export const MAX_LIBRARY_CALLS = 5000;

/**
 * The library drops bold and reads markup again, so it sees only short, plain arguments.
 * Any other is replaced by one noncharacter, and put back afterwards. That also bounds the size of a call.
 */
const PLAIN = /^(?!.*--)[\p{L}\p{N} .,#–-]{0,40}$/u;
const FIRST_STAND_IN = 0xfde0;
const STAND_INS = /[\uFDE0-\uFDEF]/g;
const MAX_ARGUMENTS = 16;

/** It is slow to load, and most commands meet no template. */
const loadLibrary = onDemand<typeof Wtf>('wtf_wikipedia');

const answers = forgettable(new LRUCache<string, string>({ max: 10_000 }));

/** The wikitext that a template expands to, or '' if the library fails on it. */
function ask(source: string): string {
  const wtf = loadLibrary();
  try {
    // The letters keep the spaces at either end, and keep a leading * from starting a list.
    const shown = wtf(`x${source}x`).sections()[0]?.wikitext().slice(1, -1) ?? '';
    // A missing or mistyped argument shows up as one of these words.
    const failures = shown.match(/undefined|NaN|Infinity/g) ?? [];
    return failures.every((word) => source.includes(word)) ? shown : '';
  } catch {
    return '';
  }
}

/** What the library shows is text, so none of it may be taken for markup later. */
function asText(shown: string): string {
  return shown.replaceAll("''", '').replace(/['=*;:[\]]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** Renders the inline templates of one page with wtf_wikipedia, one at a time. */
export class Library {
  readonly #asked = new Set<string>();

  get calls(): number {
    return this.#asked.size;
  }

  render({ name, args, named, links }: TemplateCall): string {
    // The library misplaces `2=` and ignores `text=`, so both are passed by position.
    const text = named.get('text');
    const positional = text === undefined ? args : [...args, text];
    const options = [...named].filter(([key]) => !/^(?:\d+|text)$/.test(key));
    if (positional.length + options.length > MAX_ARGUMENTS) return GAP;

    const hidden: string[] = [];
    const hide = (value: string): string =>
      PLAIN.test(value) ? value : String.fromCharCode(FIRST_STAND_IN + hidden.push(value) - 1);
    const restore = (shown: string): string =>
      shown.replace(STAND_INS, (standIn) => hidden[standIn.charCodeAt(0) - FIRST_STAND_IN] ?? '');

    const parts = [name, ...positional.map(hide), ...options.map(([key, value]) => `${key}=${hide(value)}`)];
    const shown = this.#answer(`{{${parts.join('|')}}}`);
    if (!shown) return GAP;
    return shown
      .split(/\[\[([^[\]]+)\]\]/)
      .map((piece, at) => {
        if (at % 2 === 0) return restore(asText(piece));
        const [target = '', label] = piece.split('|');
        return links.render(restore(target), label && restore(asText(label)));
      })
      .join('');
  }

  #answer(source: string): string {
    if (this.#asked.size >= MAX_LIBRARY_CALLS && !this.#asked.has(source)) return '';
    this.#asked.add(source);
    let shown = answers.get(source);
    if (shown === undefined) answers.set(source, (shown = ask(source)));
    return shown;
  }
}
