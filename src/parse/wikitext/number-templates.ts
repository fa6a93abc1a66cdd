import { GAP } from './marks.js';
import type { Renderer, Renderers } from './template-call.js';

const RANGE_WORDS: Record<string, string> = {
  '-': '–',
  '–': '–',
  to: ' to ',
  'to(-)': ' to ',
  and: ' and ',
  'and(-)': ' and ',
  or: ' or ',
  by: ' by ',
  x: ' by ',
  '+/-': ' ± ',
};
const UNIT_CODES = new Map(
  Object.entries({
    C: '°C',
    F: '°F',
    sqmi: 'sq mi',
    sqft: 'sq ft',
    sqkm: 'km2',
    acre: 'acres',
    'km/h': 'km/h',
  }),
);
/** The first name of each is the library's. */
const CURRENCIES = [
  'usd|us$|us dollar',
  'aud|a$|au$',
  'cad|ca$|c$',
  'nzd|nz$',
  'hkd|hk$',
  'euro|eur|€',
  'jpy|yen|¥',
  'cny|rmb',
  'inr|indian rupee|₹',
  'rub',
  'philippine peso',
];
const SCALES = new Map(Object.entries({ e3: 'thousand', e6: 'million', e9: 'billion' }));

/** With separators, a count such as 1,990 cannot be taken for a year. */
function grouped(number = ''): string {
  const [, whole, fraction = ''] = /^(\d{4,18})(\.\d+)?$/.exec(number) ?? [];
  return whole ? BigInt(whole).toLocaleString('en-US') + fraction : number;
}

function unit(code = ''): string {
  const scale = SCALES.get(code.slice(0, 2));
  const rest = scale ? code.slice(2) : code;
  return `${scale ? `${scale} ` : ''}${UNIT_CODES.get(rest) ?? rest}`;
}

/** The measure as it was given, without its conversion. */
const convert: Renderer = ({ args }) => {
  let [text, at] = [grouped(args[0]), 1];
  for (; Object.hasOwn(RANGE_WORDS, args[at] ?? ''); at += 2) {
    text += `${RANGE_WORDS[args[at] ?? '']}${grouped(args[at + 1])}`;
  }
  const [first, minor = '', minorUnit = ''] = args.slice(at);
  const hasMinor = /^[\d.]+$/.test(minor) && /^[a-z]/.test(minorUnit);
  return `${text} ${unit(first)}${hasMinor ? ` ${minor} ${unit(minorUnit)}` : ''}`;
};

/** The library groups no digits, and takes a second argument, such as the year of a price, for a currency. */
const money =
  (name: string): Renderer =>
  (call) =>
    call.library.render({ ...call, name, args: [grouped(call.args[0])] });

export function ordinal(number: string): string {
  const suffix = /1\d$/.test(number) ? 'th' : (['th', 'st', 'nd', 'rd'][Number(number.at(-1))] ?? 'th');
  return number + suffix;
}

export const NUMBER_TEMPLATES: Renderers = {
  // The library drops the inches of "6 ft 2 in" and the unit of most ranges, and leaves unit codes as they are.
  'convert|cvt': convert,
  // It groups digits by the machine's locale.
  'formatnum|format price|formatprice|nts|number table sorting': ({ args }) => grouped(args[0]),
  val: ({ args, named }) =>
    `${grouped(args[0])}${named.has('e') ? `×10^${named.get('e')}` : ''} ${named.get('u') ?? named.get('ul') ?? ''}`.trim(),
  // It fails on a lone denominator.
  'frac|fraction|sfrac': ({ args: [a = '', b, c] }) => (c ? `${a} ${b}/${c}` : b ? `${a}/${b}` : `1/${a}`),
  ...Object.fromEntries(CURRENCIES.map((names) => [names, money(names.replace(/\|.*/, ''))])),
  // It writes "GB£" and "inr".
  'gbp|£': ({ args }) => `£${grouped(args[0])}`,
  inrconvert: money('inr'),
  // It does not know the rest.
  'railgauge|rail gauge|track gauge': ({ args: [gauge = ''] }) =>
    /^\d/.test(gauge) ? gauge.replace(/[\d.]+/g, (number) => ` ${grouped(number)} `).trim() : GAP,
  e: ({ args }) => `×10^${args[0] ?? ''}`,
  'ordinal|ord': ({ args }) => ordinal(args[0] ?? ''),
  'numero|№': ({ args }) => `No. ${args[0] ?? ''}`,
  'inflation|inflation-year|inflation/year': GAP,
};
