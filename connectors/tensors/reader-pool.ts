import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import type { ModelFiles } from '../../schemas/model.js';
import type { PageRef } from '../../schemas/version.js';
import type { Encoded, Parsed } from '../../src/core/document.js';
import { best } from '../../src/core/odds.js';
import type { ReadOptions } from '../../src/core/ports/reader.js';
import { pageKey } from '../../src/core/version.js';
import { range, sum } from '../../src/core/lists.js';
import type { TensorProcess } from './tensor-process.js';

interface Processes {
  start(): Promise<TensorProcess>;
  load(child: TensorProcess, model: ModelFiles): Promise<void>;
  end(child: TensorProcess): void;
}

/** In characters: about as much as a process reads while another starts. */
const WORTH_STARTING = 30_000;
/** More than are ever in hand. */
const REMEMBERED_PAGES = 100;

/** One reading process, which starts when it is first asked. */
class Slot {
  /** The characters of the pages that it has in hand. */
  waiting = 0;
  readonly #queue = new PQueue({ concurrency: 1 });
  #reader?: { process: TensorProcess; model?: ModelFiles; lastAnswer?: Promise<unknown> };

  constructor(private readonly processes: Processes) {}

  get load(): number {
    return this.waiting + (this.#reader || this.waiting ? 0 : WORTH_STARTING);
  }

  /** Requests are sent in turn, but without waiting for answers, so that the process never waits for this one. */
  async read(model: ModelFiles, page: Parsed, options?: ReadOptions): Promise<Encoded> {
    const { answer } = await this.#queue.add(async () => {
      const reader = (this.#reader ??= { process: await this.processes.start() });
      // A backend that has failed once is not to be trusted with the next page.
      const abandon = (error: unknown): never => {
        this.processes.end(reader.process);
        if (this.#reader === reader) this.#reader = undefined;
        throw error;
      };
      if (reader.model !== model) await this.processes.load(reader.process, model).catch(abandon);
      reader.model = model;
      const answer = reader.process.calls.read(page, options).catch(abandon);
      reader.lastAnswer = answer;
      return { answer };
    });
    return { ...page, ...(await answer) };
  }

  async done(): Promise<void> {
    await this.#queue.add(() => Promise.allSettled([this.#reader?.lastAnswer]));
  }

  clear(): void {
    void this.#queue.add(async () => {
      const reader = this.#reader;
      this.#reader = undefined;
      await Promise.allSettled([reader?.lastAnswer]);
      if (reader) this.processes.end(reader.process);
    });
  }
}

/** Gives a page to the process that read it last, so that an edit finds the windows of the one before, or else to the least busy. */
export class ReaderPool {
  readonly #slots: Slot[];
  readonly #lastSlots = new LRUCache<string, Slot>({ max: REMEMBERED_PAGES });

  constructor(size: number, processes: Processes) {
    this.#slots = range(size).map(() => new Slot(processes));
  }

  async read(model: ModelFiles, page: Parsed, options?: ReadOptions): Promise<Encoded> {
    const [key, size] = [pageKey(page.page), sum(page.prose.sentences.map(({ text }) => text.length))];
    const slot = this.#lastSlots.get(key) ?? best(this.#slots, ({ load }) => -load)!;
    this.#lastSlots.set(key, slot);
    slot.waiting += size;
    return slot.read(model, page, options).finally(() => (slot.waiting -= size));
  }

  /** Waits for the answers that a page may be among. */
  async doneWith(page: PageRef): Promise<void> {
    await this.#lastSlots.get(pageKey(page))?.done();
  }

  /** Ends the processes, and so all that they remember of pages, once they have answered. The next read starts one. */
  clear(): void {
    for (const slot of this.#slots) slot.clear();
  }
}
