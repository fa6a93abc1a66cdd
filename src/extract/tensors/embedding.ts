import type { Bag } from '../features.js';

/** Each bag's rows of `table`, summed and scaled by 1/√n so that a bag's size does not set its norm. */
export function lookUpBags(table: Float32Array, width: number, bags: readonly Bag[]): Float32Array {
  const height = table.length / width;
  const out = new Float32Array(bags.length * width);
  bags.forEach((bag, i) => {
    const scale = 1 / Math.sqrt(bag.length);
    for (const feature of bag) addScaled(out, i * width, table, (feature % height) * width, width, scale);
  });
  return out;
}

export function addScaled(
  target: Float32Array,
  to: number,
  source: Float32Array,
  from: number,
  width: number,
  scale: number,
): void {
  for (let i = 0; i < width; i++) target[to + i]! += source[from + i]! * scale;
}

/** Bags as a sparse matrix over the distinct rows that they name, so that only those need reach the backend. */
export interface PackedBags {
  rows: number[];
  /** For each feature of each bag, its place in `rows`, and its bag. */
  places: Int32Array;
  owners: Int32Array;
}

/** One more than each row's place while bags are packed, and zero otherwise. A `Map` is several times slower. */
let marks = new Int32Array();

export function packBags(height: number, bags: readonly Bag[]): PackedBags {
  let size = 0;
  for (const bag of bags) size += bag.length;
  const [places, owners] = [new Int32Array(size), new Int32Array(size)];
  if (marks.length < height) marks = new Int32Array(height);
  const rows: number[] = [];
  let next = 0;
  for (let owner = 0; owner < bags.length; owner++) {
    for (const feature of bags[owner]!) {
      const row = (feature % height) | 0;
      places[next] = (marks[row] ||= rows.push(row)) - 1;
      owners[next++] = owner;
    }
  }
  for (const row of rows) marks[row] = 0;
  return { rows, places, owners };
}

export function copyRows(table: Float32Array, width: number, rows: readonly number[]): Float32Array {
  const out = new Float32Array(rows.length * width);
  for (let i = 0, to = 0; i < rows.length; i++)
    for (let from = rows[i]! * width, end = from + width; from < end;) out[to++] = table[from++]!;
  return out;
}

/** The gradient of what `lookUpBags` gave, as a row for each of the packed rows. */
export function spreadOverRows(
  { rows, places, owners }: PackedBags,
  bags: readonly Bag[],
  gradient: Float32Array,
): Float32Array {
  const width = gradient.length / bags.length;
  const out = new Float32Array(rows.length * width);
  owners.forEach((owner, i) =>
    addScaled(out, places[i]! * width, gradient, owner * width, width, 1 / Math.sqrt(bags[owner]!.length)),
  );
  return out;
}

/** The gradient of an embedding table, kept only for the rows that a batch touched. */
export class SparseGradient {
  readonly rows = new Map<number, Float32Array>();

  constructor(readonly width: number) {}

  /** Takes over `gradient`, which has a row for each of `rows`. */
  add(rows: readonly number[], gradient: Float32Array): void {
    const { width } = this;
    rows.forEach((row, i) => {
      const earlier = this.rows.get(row);
      if (earlier) addScaled(earlier, 0, gradient, i * width, width, 1);
      else this.rows.set(row, gradient.subarray(i * width, (i + 1) * width));
    });
  }
}
