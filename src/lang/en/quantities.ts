import type { QuantityValue } from '../../../schemas/value.js';
import type { Span } from '../../core/span.js';
import { CURRENCY_IDS, CURRENCY_PATTERN, DESIGNATOR, UNIT_IDS, UNIT_PATTERN } from './units.js';

const powers = (table: Record<number, string>): [string, number][] =>
  Object.entries(table).flatMap(([power, words]) =>
    words.split(' ').map((word): [string, number] => [word, Number(power)]),
  );

const SCALES = powers({
  3: 'thousand',
  5: 'lakh',
  6: 'million mln',
  7: 'crore',
  9: 'billion bln bn',
  12: 'trillion',
});
/** Only a sum of money has these: "40 m" is a length. */
const SHORT_SCALES = powers({ 3: 'k', 6: 'mn mm m', 9: 'b', 12: 'tn' });
const POWERS = new Map([...SCALES, ...SHORT_SCALES]);

const inAnyCase = (scales: [string, number][]): string =>
  scales.map(([word]) => word.replace(/./g, (letter) => `[${letter}${letter.toUpperCase()}]`)).join('|');

const QUANTITY = new RegExp(
  // Not within a word, a longer number, a fraction, a clock time, a code such as "B-52" or a mistyped entity.
  String.raw`(?<![\p{L}\p{N}&#^_.]|\p{N}[,:/]|\p{Lu}-)` +
    String.raw`(?<minus>−|(?<=^|[\s(])-)?(?:(?<currency>${CURRENCY_PATTERN})\s?)?` +
    String.raw`(?<whole>\d{1,3}(?:[,\u202F]\d{3}){1,8}|\d{1,24})(?:\.(?<fraction>\d{1,24}))?` +
    String.raw`(?![.,:/]?\d|&\w|×10|\^)` +
    String.raw`(?:[\s-]?(?<scale>${inAnyCase(SCALES)})|(?<=(?:${CURRENCY_PATTERN})\s?[\d,.]{1,12})\s?(?<shortScale>${inAnyCase(SHORT_SCALES)}))?` +
    String.raw`(?:[\s-]?(?<unit>${UNIT_PATTERN}))?(?![\p{L}\p{N}])`,
  'gu',
);

/** Moves the decimal point in the digits themselves: 1.1 × 10⁶ is not exact in floating point. */
function decimal(whole: string, fraction: string, power: number): string {
  const integer = BigInt(whole.replace(/\D/g, '') + fraction.slice(0, power).padEnd(power, '0'));
  const rest = fraction.slice(power).replace(/0+$/, '');
  return rest ? `${integer}.${rest}` : String(integer);
}

/** The numbers written in digits, in order, each with its currency, scale and unit. A year is a number too. */
export function findQuantities(text: string): (Span & { value: QuantityValue })[] {
  return [...text.matchAll(QUANTITY)].flatMap(({ 0: written, index, groups = {} }) => {
    const { minus, currency, whole = '', fraction = '', scale, shortScale, unit } = groups;
    const unitId = CURRENCY_IDS.get(currency ?? '') ?? UNIT_IDS.get(unit ?? '');
    if (!unitId && DESIGNATOR.test(text.slice(Math.max(0, index - 16), index))) return [];
    const size = decimal(whole, fraction, POWERS.get((scale ?? shortScale ?? '').toLowerCase()) ?? 0);
    const amount = `${minus && size !== '0' ? '-' : '+'}${size}`;
    return [
      { start: index, end: index + written.length, value: { type: 'quantity', amount, unit: unitId ?? '1' } },
    ];
  });
}
