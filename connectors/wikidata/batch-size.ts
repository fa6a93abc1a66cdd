import { minBy } from 'es-toolkit/array/minBy';
import { MAX_VALUES } from '../wikimedia/action-api.js';

const SIZES = [MAX_VALUES, 25, 12];
/** The weight of the newest reply, and how far each moves the other sizes back to where they are worth a try. */
const [LEARNING, FORGETTING] = [0.1, 0.005];

/**
 * How many whole items to ask for at once. The API gives an item's types only with all its statements and references,
 * and fifty large items take long enough to cost a rest. Fewer may not, but on a server that is slow anyway they only
 * cost more rests. So this takes the size that has lately used the least of the request budget for each item.
 */
export class BatchSize {
  readonly #choices: { size: number; ms: number }[];

  /** `hopedMs` is what a request takes of the budget if it just avoids a rest. */
  constructor(private readonly hopedMs: number) {
    this.#choices = SIZES.map((size) => ({ size, ms: hopedMs }));
  }

  get next(): number {
    return minBy(this.#choices, ({ size, ms }) => ms / size)!.size;
  }

  /** A request for this many items took `ms` of the budget. Only a full one tells anything. */
  note(items: number, ms: number): void {
    if (items !== this.next) return;
    for (const choice of this.#choices)
      choice.ms +=
        choice.size === items ? LEARNING * (ms - choice.ms) : FORGETTING * (this.hopedMs - choice.ms);
  }
}
