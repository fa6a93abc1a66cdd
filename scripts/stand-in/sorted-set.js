/** A set of strings or of numbers that can be read in order. It pays for the order only once it has been read. */
class SortedSet {
  #members = new Set();
  #sorted;

  add(key) {
    if (!this.#members.has(key)) this.#sorted?.splice(this.#indexOf(key), 0, key);
    this.#members.add(key);
  }

  delete(key) {
    if (this.#members.delete(key)) this.#sorted?.splice(this.#indexOf(key), 1);
  }

  *from(key) {
    this.#sorted ??= [...this.#members].sort((a, b) => (a < b ? -1 : 1));
    for (let i = this.#indexOf(key); i < this.#sorted.length; i++) yield this.#sorted[i];
  }

  #indexOf(key) {
    return firstIndex(this.#sorted, (member) => member >= key);
  }
}

/** A sorted set for each name. */
export class Index {
  #sets = new Map();

  add(name, key) {
    if (!this.#sets.has(name)) this.#sets.set(name, new SortedSet());
    this.#sets.get(name).add(key);
  }

  delete(name, key) {
    this.#sets.get(name)?.delete(key);
  }

  from(name, key) {
    return this.#sets.get(name)?.from(key) ?? [];
  }
}

/** Binary search for the first item that has `reached` a bound; the length if none has. */
export function firstIndex(items, reached) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (reached(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}
