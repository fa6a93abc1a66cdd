import { at } from '../../src/core/lists.js';

/** A seeded source of choices (Park and Miller's generator). */
export class Dice {
  constructor(private state: number) {}

  /** Both bounds may come. */
  between(low: number, high: number): number {
    return low + Math.floor(this.#next() * (high - low + 1));
  }

  chance(probability: number): boolean {
    return this.#next() < probability;
  }

  pick<T>(options: readonly T[]): T {
    return at(options, this.between(0, options.length - 1));
  }

  shuffled<T>(options: readonly T[]): T[] {
    return options
      .map((option) => ({ option, order: this.#next() }))
      .sort((a, b) => a.order - b.order)
      .map(({ option }) => option);
  }

  #next(): number {
    return (this.state = (this.state * 48271) % 2147483647) / 2147483647;
  }
}
