// By their own paths, since loading all of es-toolkit would slow the start of every process.
import { chunk } from 'es-toolkit/array/chunk';
import { flatten } from 'es-toolkit/array/flatten';
import { range } from 'es-toolkit/math/range';
import { sum } from 'es-toolkit/math/sum';

export { chunk, flatten, range, sum };

/** The item at an index that must exist. */
export function at<T>(items: ArrayLike<T>, index: number): T {
  const item = items[index];
  if (item === undefined) throw new RangeError(`Index ${index} lies outside a list of ${items.length}`);
  return item;
}

/** `Map.groupBy`, which Node 20 lacks. That of es-toolkit gives an object, which reorders integer keys. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Runs of items, each as long as fits. An item that is too large by itself is a run. */
export function runsOf<T>(items: readonly T[], size: (item: T) => number, limit: number): T[][] {
  const runs: T[][] = [];
  let room = -Infinity;
  for (const item of items) {
    if ((room -= size(item)) < 0) {
      runs.push([]);
      room = limit - size(item);
    }
    runs.at(-1)?.push(item);
  }
  return runs;
}

/** Each two of the items, once. */
export function pairs<T>(items: readonly T[]): [T, T][] {
  return items.flatMap((a, i) => items.slice(i + 1).map((b): [T, T] => [a, b]));
}

export function sortedUnion(lists: readonly (readonly string[])[]): string[] {
  return [...new Set(lists.flat())].sort();
}

/** Zero for no numbers. */
export function mean(numbers: readonly number[]): number {
  return numbers.length ? sum(numbers) / numbers.length : 0;
}

/** At most `count` of the items, at even steps. */
export function evenly<T>(items: readonly T[], count: number): T[] {
  const taken = Math.min(count, items.length);
  return range(taken).map((i) => at(items, Math.floor(((i + 0.5) * items.length) / taken)));
}
