import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findQuantities } from '../../src/lang/en/quantities.js';

const read = (text: string) =>
  findQuantities(text).map(({ start, end, value }) => [text.slice(start, end), value.amount, value.unit]);

test.each([
  ['7,250', '+7250', '1'],
  ['1.1 million', '+1100000', '1'],
  ['0.50', '+0.5', '1'],
  ['85 m', '+85', 'Q11573'],
  ['12-mile', '+12', 'Q253276'],
  ['40 km²', '+40', 'Q712226'],
  ['35%', '+35', 'Q11229'],
  ['−4 °C', '-4', 'Q25267'],
  ['$3 million', '+3000000', 'Q4917'],
  ['£2.5m', '+2500000', 'Q25224'],
  ['$40 Million', '+40000000', 'Q4917'],
  ['US$ 40m', '+40000000', 'Q4917'],
  ['£40 m', '+40000000', 'Q25224'],
  ['$1.2 bn', '+1200000000', 'Q4917'],
  ['₹500 crore', '+5000000000', 'Q80524'],
  ['EUR 40 mln', '+40000000', 'Q4916'],
  ['40 million Canadian dollars', '+40000000', 'Q1104069'],
  ['12\u202F500', '+12500', '1'],
  ['A$40', '+40', 'Q259502'],
])('reads %s', (written, amount, unit) => {
  expect(read(`It was ${written}, they said.`)).toEqual([[written, amount, unit]]);
});

test('keeps neighbouring numbers apart', () => {
  expect(read('1,230 4,560 men, 5-7 more').map(([, amount]) => amount)).toEqual([
    '+1230',
    '+4560',
    '+5',
    '+7',
  ]);
});

test.each(['3&000nbsp;m', 'the 3rd B-52', 'at 10:30', 'version 1.2.3', 'No. 7', '1/2', '10^3', 'the 1990s'])(
  'finds no quantity in %j',
  (text) => {
    expect(read(text)).toEqual([]);
  },
);

test('reads back any integer', () => {
  fc.assert(
    fc.property(fc.bigInt({ min: 0n, max: 10n ** 20n }), (number) => {
      expect(read(`${number.toLocaleString('en-US')} votes`)[0]?.[1]).toBe(`+${number}`);
    }),
    { seed: 7 },
  );
});
