import { pageKey } from '../../src/core/version.js';
import { at } from '../../src/core/lists.js';
import type { PageWrite, WriteResult } from '../../src/core/ports/graph.js';
import { MOST_PATIENCE, OverloadError } from './store.js';

type Transact = (writes: PageWrite[], patience: number) => Promise<WriteResult[]>;

/**
 * Keeps each transaction to what the store can take. A batch that is too much is halved, and the size then creeps
 * back. A page that is too much alone is an outage, and gets twice the time when it comes again.
 */
export class WriteLoad {
  #pages = Infinity;
  readonly #patience = new Map<string, number>();

  async write(writes: PageWrite[], transact: Transact): Promise<WriteResult[]> {
    const results: WriteResult[] = [];
    do {
      const part = writes.slice(results.length, results.length + this.#pages);
      const keys = part.map(({ page }) => pageKey(page));
      const patience = Math.max(1, ...keys.map((key) => this.#patience.get(key) ?? 1));
      try {
        results.push(...(await transact(part, patience)));
        for (const key of keys) this.#patience.delete(key);
        if (part.length === this.#pages) this.#pages++;
      } catch (error) {
        if (!(error instanceof OverloadError)) throw error;
        this.#pages = Math.ceil(part.length / 2) || 1;
        if (part.length > 1) continue;
        this.#patience.set(at(keys, 0), Math.min(2 * patience, MOST_PATIENCE));
        throw error;
      }
    } while (results.length < writes.length);
    return results;
  }
}
