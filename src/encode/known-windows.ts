import { LRUCache } from 'lru-cache';
import { sum } from '../core/lists.js';
import { forgettable } from '../core/memo.js';
import type { ReadOptions } from '../core/ports/reader.js';
import type { WindowCache } from '../core/ports/window-cache.js';
import { windowsReadBy, type PageWindows, type Windows } from './window-reader.js';

/** The states of some fifteen articles. */
const REMEMBERED_BYTES = 24 * 2 ** 20;
/** Those that edits have removed stay in memory for a revert, up to this many with the page's own. */
const MOST_WINDOWS = 120;

export interface KnownPage {
  windows: Windows;
  /** Takes those that the page has now. */
  update(windows: Windows, options?: ReadOptions): void;
}

const summaryOf = (windows: Windows): string => [...windows.values()].map(({ key }) => key).join();

function withEarlier(windows: Windows, earlier: Windows): Windows {
  const removed = [...earlier].filter(([key]) => !windows.has(key));
  return new Map([...windows, ...removed.slice(0, Math.max(0, MOST_WINDOWS - windows.size))]);
}

/** The windows that one model has read: those of the last few pages in memory, and each page's newest in the cache. */
export class KnownWindows {
  readonly #recent = forgettable(
    new LRUCache<string, Windows>({
      maxSize: REMEMBERED_BYTES,
      sizeCalculation: (windows) => 1 + sum([...windows.values()].map(({ states }) => states.length)),
    }),
  );

  constructor(
    private readonly reader: string,
    private readonly cache?: WindowCache<PageWindows>,
  ) {}

  of(page: string): KnownPage {
    const before = this.#recent.get(page) ?? this.#load(page);
    return {
      windows: before,
      update: (windows, { isSuperseded } = {}) => {
        // Another process may have changed the cache since this one last saw it.
        if (!isSuperseded && summaryOf(windows) !== summaryOf(this.#load(page)))
          this.cache?.set(page, { reader: this.reader, windows });
        this.#recent.set(page, withEarlier(windows, before));
      },
    };
  }

  #load(page: string): Windows {
    return windowsReadBy(this.reader, this.cache?.get(page));
  }
}
