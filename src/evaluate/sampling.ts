import { UsageError } from '../core/ports/errors.js';
import { hashText } from '../core/random.js';

/** Up to `limit` items, the same whatever the seed, in their own order. */
export function limited<T>(items: readonly T[], limit = Infinity): T[] {
  const chosen = new Set(
    items
      .map((_, i) => i)
      .sort((a, b) => hashText(`limit ${a}`) - hashText(`limit ${b}`))
      .slice(0, limit),
  );
  return items.filter((_, i) => chosen.has(i));
}

/** The items between two shares of a list, with the numbers of the first and the last, counted from 1. */
export function part<T>(
  items: readonly T[],
  [from, to]: readonly [number, number],
): { items: T[]; first: number; last: number } {
  const [start, end] = [Math.round(from * items.length), Math.round(to * items.length)];
  if (start === end)
    throw new UsageError(`The file has only ${items.length} records, which leaves none to score`);
  return { items: items.slice(start, end), first: start + 1, last: end };
}

/** A fifth for testing, by a hash of `keyOf`. With `dev`, that fifth is put away and another takes its place. */
export function split<T>(
  items: readonly T[],
  keyOf: (item: T) => string,
  dev: boolean,
): { train: T[]; test: T[] } {
  const fifth = (item: T): number => hashText(`split ${keyOf(item)}`) % 5;
  const scored = Number(dev);
  return {
    train: items.filter((item) => fifth(item) > scored),
    test: items.filter((item) => fifth(item) === scored),
  };
}
