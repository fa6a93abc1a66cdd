import { runsOf } from '../../core/lists.js';
import { groupLength, type Group } from './classifier.js';

/** A batch's size in tokens, which bounds the memory of a forward pass. */
const BATCH_TOKENS = 4096;

/** Batches of groups of like length. */
export function batchesByLength<T>(
  items: readonly T[],
  groupOf: (item: T) => Group,
  tokens = BATCH_TOKENS,
): T[][] {
  const sized = items.map((item) => ({ item, length: groupLength(groupOf(item)) }));
  const rising = sized.sort((a, b) => a.length - b.length);
  return runsOf(rising, ({ length }) => length, tokens).map((run) => run.map(({ item }) => item));
}
