import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Tinypool } from 'tinypool';
import { parseBlock, type ParsedBlock, type Selection } from './dump-lines.js';

/** More would only wait for the one thread that unpacks, and the one that writes. */
export const THREADS = Math.min(availableParallelism(), 8);
/** A small dump is parsed sooner than a thread starts. */
const BLOCKS_WITHOUT_THREADS = 3;

/** Parses a dump's blocks on as many cores as can be kept busy. */
export class DumpThreads {
  #pool?: Tinypool;
  #blocks = 0;

  constructor(private readonly selection: Selection) {}

  /** The block must fill its memory, which is taken from it. */
  async parse(block: Buffer): Promise<ParsedBlock> {
    const { selection } = this;
    if (THREADS === 1 || ++this.#blocks <= BLOCKS_WITHOUT_THREADS) return parseBlock(block, selection);
    this.#pool ??= new Tinypool({
      filename: createRequire(import.meta.url).resolve('#dump-worker'),
      minThreads: THREADS,
      maxThreads: THREADS,
      // So that a thread has work while this one writes.
      concurrentTasksPerWorker: 4,
      // A thread refuses some of a process's flags, such as the `--input-type` of a script.
      execArgv: [],
    });
    const memory = block.buffer as ArrayBuffer;
    return this.#pool.run({ memory, selection }, { transferList: [memory] }) as Promise<ParsedBlock>;
  }

  async close(): Promise<void> {
    await this.#pool?.destroy();
  }
}
