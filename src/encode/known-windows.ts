import { LRUCache } from 'lru-cache';
import { STATE_WIDTH } from '../core/encoder.js';
import { digest } from '../core/identity.js';
import { sum } from '../core/lists.js';
import { byIdentity, forgettable } from '../core/memo.js';
import type { ReadOptions } from '../core/ports/reader.js';
import type { WindowCache } from '../core/ports/window-cache.js';
import type { EncoderInput } from './input.js';
import type { Annotate } from './page-encoder.js';
import {
  piecesKey,
  windowsReadBy,
  type PageWindows,
  type WindowAnnotations,
  type WindowReader,
  type Windows,
} from './window-reader.js';

/** The states of some fifteen articles. */
const REMEMBERED_BYTES = 24 * 2 ** 20;
/** Of one page, as writing them takes twice as much again. The longest articles have a third of this. */
const MOST_STORED_BYTES = 64 * 2 ** 20;
/** Those that edits have removed stay in memory for a revert, up to this many with the page's own. */
const MOST_WINDOWS = 120;

/** A window that has been read, or is being read for an earlier revision. */
interface Known {
  bytes: number;
  annotations: Promise<WindowAnnotations>;
}

/** A page's windows by the hash of their input, with the latest to be used last. */
type Recent = Map<string, Known>;

/** One revision's use of its page's windows. */
export interface KnownPage {
  /** It reads only a window that the page did not have, so an edit costs only those that it touched. */
  annotate: Annotate;
  /** Keeps those that were asked for, as the page's newest. */
  keep(options?: ReadOptions): Promise<void>;
}

/** The pieces say where words and paragraphs end. */
const keysOf = byIdentity((input: EncoderInput) => {
  const pieces = piecesKey(input);
  return { pieces, key: digest(JSON.stringify([pieces, input.title, input.links, input.dates])) };
});

const summaryOf = (windows: Windows): string => [...windows.values()].map(({ key }) => key).join();

/** The windows that one model has read: those of the last few pages in memory, and each page's newest in the cache. */
export class KnownWindows {
  readonly #recent = forgettable(
    new LRUCache<string, Recent>({
      maxSize: REMEMBERED_BYTES,
      sizeCalculation: (windows) => 1 + sum([...windows.values()].map(({ bytes }) => bytes)),
    }),
  );

  /** `reader` is the model's `readerKey`. */
  constructor(
    private readonly reader: string,
    private readonly read: WindowReader,
    private readonly cache?: WindowCache<PageWindows>,
  ) {}

  of(page: string): KnownPage {
    const [recent, used] = [this.#recentOf(page), new Map<string, Known>()];
    return {
      annotate: (input) => {
        const { pieces, key } = keysOf(input);
        const known = this.#use(recent, key, input);
        used.set(pieces, known);
        return known.annotations;
      },
      keep: async ({ isSuperseded } = {}) => {
        this.#trim(page, recent, Math.max(MOST_WINDOWS, used.size));
        if (!isSuperseded) await this.#store(page, used);
      },
    };
  }

  #recentOf(page: string): Recent {
    const recent =
      this.#recent.get(page) ??
      new Map(
        [...this.#load(page).values()].map((window) => [
          window.key,
          { bytes: window.states.length, annotations: Promise.resolve(window) },
        ]),
      );
    this.#recent.set(page, recent);
    return recent;
  }

  #use(recent: Recent, key: string, input: EncoderInput): Known {
    let known = recent.get(key);
    if (!known) {
      const annotations = this.read(input).then((reading) => ({ ...reading, key }));
      annotations.catch(() => recent.delete(key));
      known = { bytes: input.pieces.length * STATE_WIDTH, annotations };
    }
    recent.delete(key);
    recent.set(key, known);
    return known;
  }

  /** A page that was forgotten meanwhile stays so. */
  #trim(page: string, recent: Recent, most: number): void {
    for (const key of recent.keys()) if (recent.size > most) recent.delete(key);
    if (this.#recent.peek(page) !== recent) return;
    // Only a new entry is weighed.
    this.#recent.delete(page);
    this.#recent.set(page, recent);
  }

  async #store(page: string, used: Map<string, Known>): Promise<void> {
    const windows = new Map<string, WindowAnnotations>();
    let room = MOST_STORED_BYTES;
    for (const [pieces, { bytes, annotations }] of used)
      if ((room -= bytes) >= 0) windows.set(pieces, await annotations);
    // Another process may have changed the cache since this one last saw it.
    if (summaryOf(windows) !== summaryOf(this.#load(page)))
      this.cache?.set(page, { reader: this.reader, windows });
  }

  #load(page: string): Windows {
    return windowsReadBy(this.reader, this.cache?.get(page));
  }
}
