import { availableParallelism, totalmem } from 'node:os';
import { clamp } from 'es-toolkit/math/clamp';
import PQueue from 'p-queue';
import { range } from '../../src/core/lists.js';
import { best } from '../../src/core/odds.js';
import type { EncoderInput } from '../../src/encode/input.js';
import type { WindowReading } from '../../src/encode/window-reader.js';
import { Slot, type Lifecycle } from './slot.js';

/** The rest of a page's work is about a third of its windows', and one process does it all. */
const MOST_PROCESSES = 4;
/** One takes some 200 MB, and they get a fifth of the memory. */
const BYTES_A_PROCESS = 2 ** 30;
/** In pieces: about as many as a process reads while another starts. */
const WORTH_STARTING = 3000;
/** Each process is sent so many ahead, which lasts while this one is busy with a write. */
const WINDOWS_AHEAD = 24;

function processCount(): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.min(availableParallelism(), clamp(Math.floor(memory / BYTES_A_PROCESS), 2, MOST_PROCESSES));
}

/** Gives each window to the least busy process, so that one long page or one page's edits use all the cores too. */
export class EncoderPool<Model> {
  /** With the pieces that each has in hand. */
  readonly #slots: { slot: Slot<'encoder', Model>; pieces: number }[];
  readonly #queue: PQueue;
  #waiting = new AbortController();

  constructor(lifecycle: Lifecycle<'encoder', Model>) {
    const size = processCount();
    this.#slots = range(size).map(() => ({ slot: new Slot(lifecycle), pieces: 0 }));
    this.#queue = new PQueue({ concurrency: size * WINDOWS_AHEAD });
  }

  /** A failure ends the windows that are waiting too, or each might start a process only to meet it again. */
  read(model: Model, input: EncoderInput): Promise<WindowReading> {
    const waiting = this.#waiting;
    return this.#queue.add(async () => {
      waiting.signal.throwIfAborted();
      const chosen = best(this.#slots, ({ slot, pieces }) => -(slot.isStarted ? pieces : WORTH_STARTING))!;
      chosen.pieces += input.pieces.length;
      try {
        const reading = await chosen.slot.ask(model, ({ calls }) => calls.readWindow(input));
        // A copy, since a view would keep all that the pipe gave with it.
        return { ...reading, states: reading.states.slice() };
      } catch (error) {
        if (this.#waiting === waiting) this.#waiting = new AbortController();
        waiting.abort(error);
        throw error;
      } finally {
        chosen.pieces -= input.pieces.length;
      }
    });
  }

  clear(): void {
    for (const { slot } of this.#slots) slot.clear();
  }
}
