import { expect, test } from 'vitest';
import { eventInDoubt } from '../../src/lang/en/doubtful-ranges.js';

test.each([
  ['She was born between {1520} and {1525}.', 'start'],
  ['She was born in Fen, Dale, sometime between c. {1520} and {1525} and died in 1590.', 'start'],
  ['Holm (b. {1520}/{21}) painted.', 'start'],
  ['Holm (born c. {1520}–{25}) painted.', 'start'],
  ['Holm (between {1520} and {1525} – 1590) painted.', 'start'],
  ['Holm (born 1480 – between {1520} and {1525}) painted.', 'end'],
  ['Born in Fen, she died in {1740} or {1745}.', 'end'],
  ['Sometime between {1740} and {1745}, Holm was killed.', 'end'],
  ['Halm AB was founded between {3 May} and {9 June 1920}.', 'start'],
  ['Holm (born {1520}–{1585}) painted.', undefined],
  ['Holm (born {3 May 1990} – {4 June 1995}) was a prince.', undefined],
  ['Holm ({1520}–{1525}) was a prince.', undefined],
  ['She was born in Fen and lived between {1520} and {1585}.', undefined],
  ['Founded in Fen, Halm AB existed between {1920} and {1925}.', undefined],
  ['Between {1920} and {1925} Halm AB traded, and then closed.', undefined],
  ['They were born in {1520} and {1525}.', undefined],
])('the event in doubt in "%s" is %s', (marked, event) => {
  const [first, last] = [...marked.matchAll(/{.*?}/g)].map(({ 0: { length }, index }, n) => ({
    start: index - 2 * n,
    end: index - 2 * n + length - 2,
  }));
  expect(eventInDoubt(marked.replace(/[{}]/g, ''), first, last)).toBe(event);
});
