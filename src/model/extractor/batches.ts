import { groupLength, type Group } from './classifier.js';

/** A batch's padded size in tokens, which bounds the memory of a forward pass. */
const BATCH_TOKENS = 3072;

/** Batches of groups of like length, so that little of a batch is padding. */
export function batchesByLength<T>(items: readonly T[], groupOf: (item: T) => Group): T[][] {
  const sized = items.map((item) => ({ item, length: groupLength(groupOf(item)) }));
  const batches: T[][] = [];
  for (const { item, length } of sized.sort((a, b) => a.length - b.length)) {
    const batch = batches.at(-1);
    if (batch && (batch.length + 1) * length <= BATCH_TOKENS) batch.push(item);
    else batches.push([item]);
  }
  return batches;
}
