import type { QuantityValue } from '../../../schemas/value.js';
import type { Span } from '../../core/span.js';
import { CURRENCY_IDS, CURRENCY_PATTERN, DESIGNATOR, UNIT_IDS, UNIT_PATTERN } from './units.js';

const POWERS: Record<string, number> = {
  thousand: 3,
  k: 3,
  million: 6,
  m: 6,
  billion: 9,
  bn: 9,
  b: 9,
  trillion: 12,
};

const QUANTITY = new RegExp(
  // Not within a word, a longer number, a fraction, a clock time, a code such as "B-52" or a mistyped entity.
  String.raw`(?<![\p{L}\p{N}&#^_.]|\p{N}[,:/]|\p{Lu}-)` +
    String.raw`(?<minus>−|(?<=^|[\s(])-)?(?:(?<currency>${CURRENCY_PATTERN})\s?)?` +
    String.raw`(?<whole>\d{1,3}(?:[,\u202F\u2009]\d{3}){1,8}|\d{1,24})(?:\.(?<fraction>\d{1,24}))?` +
    String.raw`(?![.,:/]?\d|&\w|×10|\^)` +
    String.raw`(?:[\s-](?<scale>thousand|[mb]illion|trillion)|(?<=[$£€¥₹][\d,.]{1,12})(?<shortScale>[kKmMbB]|bn))?` +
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
    const size = decimal(whole, fraction, POWERS[(scale ?? shortScale ?? '').toLowerCase()] ?? 0);
    const amount = `${minus && size !== '0' ? '-' : '+'}${size}`;
    return [
      { start: index, end: index + written.length, value: { type: 'quantity', amount, unit: unitId ?? '1' } },
    ];
  });
}
