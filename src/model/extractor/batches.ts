import { groupLength, type Group } from './classifier.js';

/** A batch's size in tokens, which bounds the memory of a forward pass. */
const BATCH_TOKENS = 4096;

/** Batches of groups of like length. */
export function batchesByLength<T>(items: readonly T[], groupOf: (item: T) => Group): T[][] {
  const sized = items.map((item) => ({ item, length: groupLength(groupOf(item)) }));
  const batches: T[][] = [];
  let room = 0;
  for (const { item, length } of sized.sort((a, b) => a.length - b.length)) {
    if (length > room) {
      batches.push([]);
      room = BATCH_TOKENS;
    }
    batches.at(-1)?.push(item);
    room -= length;
  }
  return batches;
}
