import { availableParallelism, totalmem } from 'node:os';
import { clamp } from 'es-toolkit/math/clamp';
import type { ModelFiles } from '../../schemas/model.js';
import type { LearningOutcome, TrialOutcome } from '../../schemas/trial.js';
import type { PageRef } from '../../schemas/version.js';
import type { Encoded, Parsed } from '../../src/core/document.js';
import type { LearningTrial } from '../../src/evaluate/learning/rounds.js';
import type { Trial, TrialRunner } from '../../src/evaluate/trial.js';
import { forgettable } from '../../src/core/memo.js';
import type { Logger } from '../../src/core/ports/logger.js';
import type { Reader, ReadOptions } from '../../src/core/ports/reader.js';
import type { RoundOutcome, RoundRequest, Trainer } from '../../src/train/trainer.js';
import type { WindowFolder } from '../files/window-folder.js';
import { DeviceChoice, type Processes } from './device-choice.js';
import type { Device } from './devices.js';
import { EncoderChoice } from './encoder-choice.js';
import { ReaderPool } from './reader-pool.js';
import { TensorProcess } from './tensor-process.js';

/** Linking, decoding and writing a page take about a quarter of the time to read it, and one process does them all. */
const MOST_READERS = 4;
/** A reader takes some 500 MB, and readers get a quarter of the memory. */
const BYTES_A_READER = 2 * 2 ** 30;

function readerCount(): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.min(availableParallelism(), clamp(Math.floor(memory / BYTES_A_READER), 2, MOST_READERS));
}

/** Reads in long-lived child processes, and trains each round in one of its own, which then gives its memory back. */
export class Tensors implements Reader, Trainer, TrialRunner {
  readonly #processes = new Set<TensorProcess>();
  readonly #readers = forgettable(
    new ReaderPool(readerCount(), {
      start: () => this.#start(),
      load: async (child, model) => child.calls.load(model, await this.#encoders.gpuFor(model.encoder)),
      end: (child) => this.#end(child),
    }),
  );
  readonly #choice: DeviceChoice;
  readonly #encoders: EncoderChoice;
  #spare?: TensorProcess;
  #closed = false;

  constructor(
    device: Device,
    private readonly logger: Logger,
    private readonly cache?: WindowFolder<unknown>,
  ) {
    const processes: Processes = { fork: () => this.#fork(), end: (child) => this.#end(child) };
    this.#choice = new DeviceChoice(device, processes, logger);
    this.#encoders = new EncoderChoice(device, processes, logger);
  }

  /**
   * Starts the backend now, so that a missing one is reported before any work is done, and keeps its process for the
   * first work. Gives its description.
   */
  async probe(): Promise<string> {
    this.#spare = await this.#start();
    return this.#choice.description;
  }

  read(model: ModelFiles, page: Parsed, options?: ReadOptions): Promise<Encoded> {
    return this.#readers.read(model, page, options);
  }

  async forget(page: PageRef): Promise<void> {
    await this.#readers.doneWith(page);
    this.cache?.forget(page);
  }

  async train(round: RoundRequest, onProgress: (share: number) => void): Promise<RoundOutcome | undefined> {
    // A round needs their memory. In a stream the next page starts a reader again.
    this.#readers.clear();
    const gpu = await this.#encoders.gpuFor(round.from.encoder);
    const outcome = await this.#inOwnProcess(({ calls }) => calls.train(round, gpu), onProgress);
    return outcome && { ...outcome, model: { ...outcome.model, encoder: round.from.encoder } };
  }

  runTrial(trial: Trial, onProgress: (share: number) => void): Promise<TrialOutcome> {
    return this.#inOwnProcess(({ calls }) => calls.runTrial(trial), onProgress);
  }

  runRounds(trial: LearningTrial, onProgress: (share: number) => void): Promise<LearningOutcome> {
    return this.#inOwnProcess(({ calls }) => calls.runRounds(trial), onProgress);
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const child of this.#processes) this.#end(child);
  }

  async #inOwnProcess<Result>(
    call: (child: TensorProcess) => Promise<Result>,
    onProgress: (share: number) => void,
  ): Promise<Result> {
    const child = await this.#start();
    child.onProgress = onProgress;
    return call(child).finally(() => this.#end(child));
  }

  async #start(): Promise<TensorProcess> {
    const spare = this.#spare;
    this.#spare = undefined;
    if (spare?.isRunning && !spare.wasKilled) return spare;
    const child = await this.#choice.start();
    if (this.cache) await child.calls.cacheIn(this.cache.path, this.cache.release);
    return child;
  }

  #fork(): TensorProcess {
    if (this.#closed) throw new Error('The tensor processes are closed');
    const child = new TensorProcess(this.logger);
    this.#processes.add(child);
    return child;
  }

  #end(child: TensorProcess): void {
    child.kill();
    this.#processes.delete(child);
  }
}
