import type { QuantityValue } from '../../../schemas/value.js';
import type { Literal } from '../../core/language.js';
import { quantityHedge } from './hedges.js';
import { byText } from '../../core/memo.js';
import { findQuantities } from './quantities.js';
import { overlaps, type Span } from '../../core/span.js';

const numbered = (words: string, numberAt: (place: number) => number): [string, number][] =>
  words.split(' ').map((word, place) => [word, numberAt(place)]);

const UNITS = new Map([
  ...numbered('zero one two three four five six seven eight nine ten eleven twelve', (n) => n),
  ...numbered('thirteen fourteen fifteen sixteen seventeen eighteen nineteen', (n) => n + 13),
  ...numbered('twenty thirty forty fifty sixty seventy eighty ninety', (n) => 10 * n + 20),
]);
const SCALES = new Map(numbered('thousand million billion', (n) => 1000 ** (n + 1)));
const IRREGULAR_ORDINALS = new Map(
  Object.entries({
    first: 'one',
    second: 'two',
    third: 'three',
    fifth: 'five',
    eighth: 'eight',
    ninth: 'nine',
    twelfth: 'twelve',
  }),
);

function spelledOut(text: string): number | undefined {
  let [total, group]: [number, number | undefined] = [0, undefined];
  for (const written of text
    .toLowerCase()
    .replace(/^a /, 'one ')
    .split(/[\s-]+(?:and )?/)) {
    const word = IRREGULAR_ORDINALS.get(written) ?? written.replace(/ieth$/, 'y').replace(/th$/, '');
    const [unit, scale] = [UNITS.get(word), SCALES.get(word)];
    if (unit !== undefined) group = (group ?? 0) + unit;
    else if (group !== undefined && word === 'hundred') group *= 100;
    else if (group !== undefined && scale) [total, group] = [total + group * scale, 0];
    // "Two dozen" and "five miles" are not two and five.
    else return undefined;
  }
  return group === undefined ? undefined : total + group;
}

const quantitiesIn = byText(findQuantities);

export function quantityAt(sentence: string, span: Span): Literal<QuantityValue> | undefined {
  const [found, another] = quantitiesIn(sentence).filter((quantity) => overlaps(quantity, span));
  if (found) return another ? undefined : { value: found.value, ...quantityHedge(sentence, found) };
  const text = sentence.slice(span.start, span.end);
  const number = /^(\d{1,9})(?:st|nd|rd|th)?$/i.exec(text)?.[1] ?? spelledOut(text);
  if (number === undefined) return undefined;
  return {
    value: { type: 'quantity', amount: `+${Number(number)}`, unit: '1' },
    ...quantityHedge(sentence, span),
  };
}
