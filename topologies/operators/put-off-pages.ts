import { asyncScheduler, type OperatorFunction } from 'rxjs';
import { pageKey } from '../../src/core/version.js';
import type { PageHead } from '../../src/core/ports/graph.js';
import type { StreamEvent } from '../events.js';
import { PUT_OFF_MS, puttingOff } from './put-off.js';

/** The stale pages whose lookups keep failing. They keep their facts, and are tried again after all the others. */
export class PutOffPages {
  /** The last fault of each, by page. */
  readonly #faults = new Map<string, string>();
  #putOffAt = 0;
  /** How many pages were handed out since the put-off ones were last tried. */
  #taken = 0;

  /**
   * Up to `limit` pages to read next. If only put-off pages are left and no more can come (`ended`), it throws, since
   * a run that ends must not seem to have read them.
   */
  async next<Page extends PageHead>(
    findStale: (limit: number) => Promise<Page[]>,
    limit: number,
    ended: boolean,
  ): Promise<Page[]> {
    const stale = await findStale(limit + this.#faults.size);
    let pages = stale.filter(({ page }) => !this.#faults.has(pageKey(page)));
    // A server that answered for other pages may have been down only for a moment.
    const isDue = this.#taken > this.#faults.size || asyncScheduler.now() - this.#putOffAt >= PUT_OFF_MS;
    if (!pages.length && isDue) {
      this.#faults.clear();
      [pages, this.#taken] = [stale, 0];
    }
    const [first] = stale.map(({ page }) => pageKey(page));
    if (ended && first && !pages.length) {
      const others = stale.length > 1 ? ` and ${stale.length - 1} more` : '';
      throw new Error(
        `Page ${first}${others} could not be read again: ${this.#faults.get(first)}. ` +
          'The earlier facts stand, and all else is done. Run the command again to finish',
      );
    }
    pages = pages.slice(0, limit);
    this.#taken += pages.length;
    return pages;
  }

  /** For the work on one page, before `waitOutOutages`. */
  onFaults({ page }: PageHead): OperatorFunction<StreamEvent, StreamEvent> {
    return puttingOff(pageKey(page), ({ message }) => {
      this.#faults.set(pageKey(page), message);
      this.#putOffAt = asyncScheduler.now();
      return true;
    });
  }
}
