const FIRST_CAPACITY = 8;

/** Entries that may repeat an index. Its buffers are reused, and grow only when a move outdoes all before it. */
export class SparseVector {
  #indices = new Int32Array(FIRST_CAPACITY);
  #values = new Float64Array(FIRST_CAPACITY);
  #length = 0;

  clear(): void {
    this.#length = 0;
  }

  add(index: number, value: number): void {
    if (this.#length === this.#indices.length) this.#grow();
    this.#indices[this.#length] = index;
    this.#values[this.#length++] = value;
  }

  dot(weights: Float64Array): number {
    let total = 0;
    for (let i = 0; i < this.#length; i++) total += weights[this.#indices[i]!]! * this.#values[i]!;
    return total;
  }

  forEach(visit: (index: number, value: number) => void): void {
    for (let i = 0; i < this.#length; i++) visit(this.#indices[i]!, this.#values[i]!);
  }

  #grow(): void {
    const [indices, values] = [new Int32Array(2 * this.#length), new Float64Array(2 * this.#length)];
    indices.set(this.#indices);
    values.set(this.#values);
    [this.#indices, this.#values] = [indices, values];
  }
}
