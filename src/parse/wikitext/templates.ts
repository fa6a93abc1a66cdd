import { DATE_TEMPLATES } from './date-templates.js';
import { type Library, LIBRARY_TEMPLATES } from './library.js';
import { LINK_TEMPLATES } from './link-templates.js';
import type { Links } from './links.js';
import { GAP, NOTHING } from './marks.js';
import { NUMBER_TEMPLATES } from './number-templates.js';
import { like, readCall, type Renderer, type Renderers, type TemplateCall } from './template-call.js';

const APOSTROPHE = '&#39;';

const first: Renderer = ({ args, named }) => args[0] ?? named.get('text') ?? NOTHING;
const last: Renderer = ({ args, named }) => named.get('text') ?? args.at(-1) ?? NOTHING;

const TEXT_TEMPLATES: Renderers = {
  // The library gets these wrong. It ends the paragraph at `math`, and puts a zero-width character in `mdashb`.
  math: first,
  'mdashb|nsmdns': '—',
  // It joins a power to its base, so that 10³ reads 103.
  'sub|sup': (call) => `<${call.name}>${first(call)}</${call.name}>`,
  // It leaves out spaces.
  'spnd|sndash|spaced en dash|spndash|dash': ' – ',
  'dot|·|middot|bull': ' · ',
  // It loses words, or shows a hidden "[sic]".
  'nee|née': ({ args }) => `née ${args[0] ?? ''}`,
  'thinsp|thinspace|thin space': ({ args }) => (args.length > 1 ? args.join(' ') : ' '),
  music: (call) => (call.args[0] === 'time' ? call.args.slice(1).join('/') : call.library.render(call)),
  'sic|linktext|chem': ({ args, named }) =>
    (named.has('hide') ? args.filter((arg) => arg !== '?') : args).join(''),
  // It reads quotations as the page's own prose.
  'quote|blockquote|cquote|rquote|quotation|quote box|bquote|poem quote|clear|clr|-|pb|paragraph break':
    '\n\n',

  // The library does not know these.
  'no wrap|nobreak|no break|em|u|smallcaps|small caps|sc|notatypo|proper name|as written|visible anchor':
    first,
  'citation needed span|cn span|cns|clarify span|keypress': first,
  'langx|transliteration|script': last,
  strong: (call) => `'''${first(call)}'''`,
  interp: like('bracket'),
  'lit.': like('lit'),
  né: ({ args }) => `né ${args[0] ?? ''}`,
  'nbsp|space|hsp': ' ',
  'endash|--': '–',
  emdash: '—',
  nbhyph: '-',
  "’|apostrophe|-'|'-": APOSTROPHE,
  "'s": `${APOSTROPHE}s`,
  '\'"|\' "': `${APOSTROPHE}"`,
  '"\'|" \'': `"${APOSTROPHE}`,
  '-"|"-': '"',
  '...|ellipsis': ' … ',
  okina: 'ʻ',
  co2: 'CO2',
  vr: ({ args }) => `⟨${args[0] ?? ''}⟩`,
  eqm: '⇌',
  'bibleref|bibleverse': ({ args }) => args.slice(0, 2).join(' '),
  'us patent': ({ args }) => `U.S. patent ${args[0] ?? ''}`,
  'br|break': '<br>',
};

const RENDERERS = new Map(
  [TEXT_TEMPLATES, DATE_TEMPLATES, NUMBER_TEMPLATES, LINK_TEMPLATES]
    .flatMap((renderers) => Object.entries(renderers))
    .flatMap(([names, renderer]) => names.split('|').map((name) => [name, renderer] as const)),
);

/** Citations, notes, pronunciations and requests to editors: a sentence is whole without them. */
const ASIDE =
  /^(?:cite|citation|sfn|harv|efn|ref|cref|note|#tag|ipa|respell|pron|audio|listen|anchor|flagicon|post-?nom|coord|inflation.fn|dead link|update.(?:after|inline)|webarchive|(?:r|rp|cn|fact|zh|who|when|which|why|where|clarify|shy|wbr|zwsp)$)|(?:needed|inline| icon|\?)$/;

function isAside({ name, args, named }: TemplateCall): boolean {
  return ASIDE.test(name) || (args.length === 0 && (named.has('date') || named.has('reason')));
}

/** What a template shows in running text: its words, `NOTHING` for an aside, or `GAP` if it is unknown. */
export function renderTemplate(head: string, parts: string[], links: Links, library: Library): string {
  const call = readCall(head, parts, links, library);
  if (LIBRARY_TEMPLATES.has(call.name)) return library.render(call);
  // The library knows `lang-xx` for only some languages.
  const renderer = RENDERERS.get(call.name) ?? (/^(?:lang-|script\/)/.test(call.name) ? first : undefined);
  if (renderer === undefined) return isAside(call) ? NOTHING : GAP;
  return typeof renderer === 'string' ? renderer : renderer(call);
}
