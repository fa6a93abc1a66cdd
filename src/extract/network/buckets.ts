import { at, range } from '../../core/lists.js';

/** What the operations on one more bucket cost, in padded tokens times their width. */
const BUCKET_COST = 24_000;

/** Cuts numbers that rise in length wherever the padding that a cut saves outweighs another bucket. */
function cut(rising: number[], lengths: readonly number[], width: number): number[][] {
  const longest = at(lengths, at(rising, rising.length - 1));
  const savings = rising.map((number, i) => (i + 1) * (longest - at(lengths, number)) * width);
  const best = Math.max(...savings);
  if (best <= BUCKET_COST) return [rising.toSorted((a, b) => a - b)];
  const end = savings.indexOf(best) + 1;
  return [rising.slice(0, end), rising.slice(end)].flatMap((part) => cut(part, lengths, width));
}

/** The numbers of sequences that are to be padded together. Each bucket keeps their order. */
export function bucketsOf(lengths: readonly number[], width: number): number[][] {
  return cut(
    range(lengths.length).sort((a, b) => at(lengths, a) - at(lengths, b)),
    lengths,
    width,
  );
}
