import { countBy } from 'es-toolkit';
import { expect, test } from 'vitest';
import { BatchSize } from '../../../connectors/wikidata/batch-size.js';
import { range } from '../../../src/core/lists.js';

/** The share of some hundred requests that had each size, where a reply of over a second costs a rest. */
function shares(sizes: BatchSize, replyMs: (items: number) => number) {
  const asked = range(400).map(() => {
    const [items, ms] = [sizes.next, replyMs(sizes.next)];
    sizes.note(items, ms > 1000 ? ms + 5000 : ms);
    return items;
  });
  return (size: number) => countBy(asked, String)[size]! / asked.length;
}

test('asks for fewer items only while that spares the rests', () => {
  const sizes = new BatchSize(1000);
  expect(shares(sizes, () => 900)(50)).toBe(1);
  expect(shares(sizes, (items) => 150 + 30 * items)(25)).toBeGreaterThan(0.9);
  expect(shares(sizes, (items) => 150 + 50 * items)(12)).toBeGreaterThan(0.85);
  expect(shares(sizes, () => 1200)(50)).toBeGreaterThan(0.85);
});
