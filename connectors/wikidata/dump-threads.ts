import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { minBy } from 'es-toolkit/array/minBy';
import { parseBlock, type ParsedBlock, type Selection } from './dump-lines.js';

/** More would only wait for the one thread that unpacks, and the one that writes. */
export const THREADS = Math.min(availableParallelism(), 8);
/** A small dump is parsed sooner than a thread starts. */
const BLOCKS_WITHOUT_THREADS = 3;

/** It answers in order. */
class Thread {
  readonly waiting: { resolve: (block: ParsedBlock) => void; reject: (error: Error) => void }[] = [];
  readonly worker: Worker;
  #failure?: Error;

  constructor(selection: Selection) {
    const entry = createRequire(import.meta.url).resolve('#dump-worker');
    // A thread refuses some of a process's flags, such as the `--input-type` of a script.
    this.worker = new Worker(entry, { workerData: selection, execArgv: [] })
      .on('message', (block: ParsedBlock) => this.waiting.shift()?.resolve(block))
      .on('error', (error) => {
        this.#failure = error;
        for (const { reject } of this.waiting.splice(0)) reject(error);
      });
  }

  parse(block: Buffer): Promise<ParsedBlock> {
    if (this.#failure) throw this.#failure;
    const memory = block.buffer as ArrayBuffer;
    this.worker.postMessage(memory, [memory]);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }
}

/** Parses a dump's blocks on as many cores as can be kept busy. */
export class DumpThreads {
  readonly #threads: Thread[] = [];
  #blocks = 0;

  constructor(private readonly selection: Selection) {}

  /** The block must fill its memory, which is taken from it. */
  async parse(block: Buffer): Promise<ParsedBlock> {
    if (THREADS === 1 || ++this.#blocks <= BLOCKS_WITHOUT_THREADS) return parseBlock(block, this.selection);
    let thread = minBy(this.#threads, ({ waiting }) => waiting.length);
    if (!thread || (thread.waiting.length && this.#threads.length < THREADS))
      this.#threads.push((thread = new Thread(this.selection)));
    return thread.parse(block);
  }

  async close(): Promise<void> {
    await Promise.all(this.#threads.map(({ worker }) => worker.terminate()));
  }
}
