import { DATE_TEMPLATES } from './date-templates.js';
import { LINK_TEMPLATES } from './link-templates.js';
import type { Links } from './links.js';
import { GAP, NOTHING } from './marks.js';
import { NUMBER_TEMPLATES } from './number-templates.js';
import { readCall, type Renderer, type Renderers, type TemplateCall } from './template-call.js';

const APOSTROPHE = '&#39;';

const ACCIDENTALS = new Map(Object.entries({ flat: '♭', b: '♭', sharp: '♯', '#': '♯', natural: '♮' }));

const first: Renderer = ({ args, named }) => args[0] ?? named.get('text') ?? NOTHING;
const last: Renderer = ({ args, named }) => named.get('text') ?? args.at(-1) ?? NOTHING;

const TEXT_TEMPLATES: Renderers = {
  'nowrap|no wrap|nobr|nobreak|no break|small|smaller|big|larger|em|var|sub|sup|abbr|tooltip|noitalic|nobold':
    first,
  'smallcaps|small caps|sc|not a typo|notatypo|proper name|as written|vanchor|visible anchor|code|mono|math|mvar':
    first,
  'citation needed span|cn span|cns|clarify span|keypress|underline|u|nihongo|nihongo2|url': first,
  'lang|langx|transl|transliteration|script|rtl-lang|color|colour|resize|sort': last,
  'linktext|chem|chem2|sic': ({ args, named }) =>
    (named.has('hide') ? args.filter((arg) => arg !== '?') : args).join(''),
  strong: (call) => `'''${first(call)}'''`,
  'bracket|interp': (call) => `&#91;${first(call)}&#93;`,
  'lit|lit.|literal translation': (call) => `lit. ${first(call)}`,
  'nee|née': ({ args }) => `née ${args[0] ?? ''}`,
  né: ({ args }) => `né ${args[0] ?? ''}`,
  'aka|a.k.a.': ({ args }) => `a.k.a. ${args[0] ?? ''}`,
  'nbsp|space|spaces|sp|thinsp|thinspace|thin space|hsp|hair space': ({ name, args }) =>
    name.startsWith('thin') && args.length > 1 ? args.join(' ') : ' ',
  'ndash|en dash|endash|nsndns|--': '–',
  'mdash|em dash|emdash|mdashb|nsmdns': '—',
  'snd|snds|spnd|sndash|spaced ndash|spaced en dash|spndash|dash': ' – ',
  'nbhyph|non breaking hyphen': '-',
  'dot|·|middot|bull|•': ' · ',
  "'|’|`|apostrophe": APOSTROPHE,
  "-'|'-": APOSTROPHE,
  "'s": `${APOSTROPHE}s`,
  '\'"|\' "': `${APOSTROPHE}"`,
  '"\'|" \'': `"${APOSTROPHE}`,
  '-"|"-': '"',
  '...|ellipsis': ' … ',
  music: ({ args: [sign = '', ...rest] }) =>
    sign === 'time' ? rest.join('/') : (ACCIDENTALS.get(sign) ?? GAP),
  okina: 'ʻ',
  '=': '&#61;',
  '!': '|',
  co2: 'CO2',
  'br|break': '<br>',
  'quote|blockquote|cquote|rquote|quotation|quote box|bquote|poem quote|clear|clr|-|pb|paragraph break':
    '\n\n',
};

const RENDERERS = new Map(
  [TEXT_TEMPLATES, DATE_TEMPLATES, NUMBER_TEMPLATES, LINK_TEMPLATES]
    .flatMap((renderers) => Object.entries(renderers))
    .flatMap(([names, renderer]) => names.split('|').map((name) => [name, renderer] as const)),
);

/** Citations, notes, pronunciations and requests to editors: a sentence is whole without them. */
const ASIDE =
  /^(?:cite|citation|sfn|harv|efn|ref|cref|note|#tag|ipa|respell|pron|audio|listen|anchor|flagicon|post-?nom|coord|inflation.fn|dead link|webarchive|(?:r|rp|cn|fact|zh|who|when|which|why|where|clarify|shy|wbr|zwsp)$)|(?:needed|inline|\?)$/;

function isAside({ name, args, named }: TemplateCall): boolean {
  return ASIDE.test(name) || (args.length === 0 && (named.has('date') || named.has('reason')));
}

/** What a template shows in running text: its words, `NOTHING` for an aside, or `GAP` if we do not know it. */
export function renderTemplate(head: string, parts: string[], links: Links): string {
  const call = readCall(head, parts, links);
  const renderer = RENDERERS.get(call.name) ?? (call.name.startsWith('lang-') ? first : undefined);
  if (renderer === undefined) return isAside(call) ? NOTHING : GAP;
  return typeof renderer === 'string' ? renderer : renderer(call);
}
