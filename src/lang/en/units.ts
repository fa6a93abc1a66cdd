/** Wikidata's items for common units, and how each is written after a number. */
const UNITS: Record<string, string> = {
  Q11229: '%|percent|per cent',
  Q11573: 'm|metres|metre|meters|meter',
  Q828224: 'km|kilometres|kilometre|kilometers|kilometer',
  Q174728: 'cm|centimetres|centimetre|centimeters|centimeter',
  Q174789: 'mm|millimetres|millimetre|millimeters|millimeter',
  Q253276: 'mi|miles|mile',
  Q3710: 'ft|feet|foot',
  Q218593: 'inches|inch',
  Q482798: 'yd|yards|yard',
  Q712226: 'km2|km²|sq km|square kilometres|square kilometers|square kilometre|square kilometer',
  Q25343: 'm2|m²|square metres|square meters|square metre|square meter',
  Q232291: 'sq mi|square miles|square mile',
  Q857027: 'sq ft|square feet|square foot',
  Q35852: 'ha|hectares|hectare',
  Q81292: 'acres|acre',
  Q11570: 'kg|kilograms|kilogram',
  Q41803: 'g|grams|gram',
  Q191118: 'tonnes|tonne',
  Q100995: 'lb|lbs',
  Q11582: 'litres|litre|liters|liter',
  Q180154: 'km/h',
  Q211256: 'mph',
  Q25267: '°C',
  Q42289: '°F',
  Q11574: 'seconds|second',
  Q7727: 'minutes|minute',
  Q25235: 'hours|hour',
  Q573: 'days|day',
  Q23387: 'weeks|week',
  Q5151: 'months|month',
  Q577: 'years|year',
  Q4917: 'dollars|US dollars|U.S. dollars|USD',
  Q259502: 'Australian dollars|AUD',
  Q1104069: 'Canadian dollars|CAD',
  Q31015: 'Hong Kong dollars|HKD',
  Q25344: 'Swiss francs|CHF',
  Q39099: 'yuan|CNY|RMB',
  Q80524: 'Indian rupees|INR',
  Q4916: 'euros|euro|EUR|€',
  Q25224: 'pounds sterling|GBP',
  Q8146: 'yen|JPY',
};

export const UNIT_IDS = new Map(
  Object.entries(UNITS).flatMap(([id, names]) => names.split('|').map((name) => [name, id] as const)),
);

/** Written before the number. A bare `$` is taken for the US dollar. */
export const CURRENCY_IDS = new Map(
  Object.entries({
    ...Object.fromEntries([...UNIT_IDS].filter(([name]) => /^[A-Z]{3}$/.test(name))),
    HK$: 'Q31015',
    US$: 'Q4917',
    A$: 'Q259502',
    AU$: 'Q259502',
    C$: 'Q1104069',
    CA$: 'Q1104069',
    NZ$: 'Q1472704',
    $: 'Q4917',
    '£': 'Q25224',
    '€': 'Q4916',
    '¥': 'Q8146',
    '₹': 'Q80524',
  }),
);

const anyOf = (names: Iterable<string>): string =>
  [...names]
    .sort((a, b) => b.length - a.length)
    .join('|')
    .replaceAll('$', '\\$');

export const UNIT_PATTERN = anyOf(UNIT_IDS.keys());
export const CURRENCY_PATTERN = anyOf(CURRENCY_IDS.keys());

/** Ends the text before a number that names something, as in "H.R. 2017" and "Flight 1549". */
export const DESIGNATOR =
  /(?:[#§№]|\b(?:Nos?\.|no\.|pp?\.|H\. ?R\.|H\. ?B\.|S\. ?B\.|(?<![A-Z]\.)S\.|Res\.|L\.|H[RB]|[AS]B|ISO|ISBN|RFC|BWV|Op\.|Bill|Resolution|Proposition|Order|[Ss]ection|[Aa]rticle|Route|Highway|Flight|Room|Suite|Box|Local|Model|[Nn]umber|[Pp]age))\s?$/;
