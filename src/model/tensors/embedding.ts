import type { Bag } from '../features.js';

/** The embeddings of bags: each is the sum of its rows, scaled so that a large bag weighs like a small one. */
export function lookUpBags(table: Float32Array, width: number, bags: readonly Bag[]): Float32Array {
  const rows = table.length / width;
  const out = new Float32Array(bags.length * width);
  bags.forEach((bag, i) => {
    const scale = 1 / Math.sqrt(bag.length);
    for (const feature of bag) {
      for (let to = i * width, from = (feature % rows) * width, end = to + width; to < end;) {
        out[to++]! += table[from++]! * scale;
      }
    }
  });
  return out;
}

/** The gradient of an embedding table, kept only for the rows that a batch touched. */
export class SparseGradient {
  readonly rows = new Map<number, Float32Array>();

  constructor(
    private readonly height: number,
    readonly width: number,
  ) {}

  /** Takes the gradient of what `lookUpBags` gave. */
  add(bags: readonly Bag[], gradient: ArrayLike<number>): void {
    const { width } = this;
    bags.forEach((bag, i) => {
      const scale = 1 / Math.sqrt(bag.length);
      for (const feature of bag) {
        let row = this.rows.get(feature % this.height);
        if (!row) this.rows.set(feature % this.height, (row = new Float32Array(width)));
        for (let to = 0, from = i * width; to < width;) row[to++]! += gradient[from++]! * scale;
      }
    });
  }
}
