import type { ModelFiles } from '../../schemas/model.js';
import type { LearningOutcome, TrialOutcome } from '../../schemas/trial.js';
import type { PageRef } from '../../schemas/version.js';
import type { Encoded, Parsed } from '../../src/core/document.js';
import type { LearningTrial } from '../../src/evaluate/learning/rounds.js';
import type { Trial, TrialRunner } from '../../src/evaluate/trial.js';
import { byIdentity } from '../../src/core/memo.js';
import type { Logger } from '../../src/core/ports/logger.js';
import type { Reader, ReadOptions } from '../../src/core/ports/reader.js';
import type { PageWindows } from '../../src/encode/window-reader.js';
import { PageReader } from '../../src/extract/page-reader.js';
import { en } from '../../src/lang/en/index.js';
import type { RoundOutcome, RoundRequest, Trainer } from '../../src/train/trainer.js';
import type { WindowFolder } from '../files/window-folder.js';
import { DeviceChoice, type Processes } from './device-choice.js';
import type { Device } from './devices.js';
import { EncoderChoice } from './encoder-choice.js';
import { Serving } from './serving.js';
import { TensorProcess, type Role } from './tensor-process.js';

/** Reads in long-lived child processes, and trains each round in one of its own, which then gives its memory back. */
export class Tensors implements Reader, Trainer, TrialRunner {
  readonly #processes = new Set<Pick<TensorProcess, 'kill'>>();
  readonly #readerOf = byIdentity(
    (model: ModelFiles) => new PageReader(this.#serving.of(model), en, this.cache),
  );
  readonly #inHand = new Set<Promise<unknown>>();
  readonly #serving: Serving;
  readonly #choice: DeviceChoice;
  readonly #encoders: EncoderChoice;
  #spare?: TensorProcess<'tensor'>;
  #probed?: Promise<string>;
  #closed = false;

  constructor(
    private readonly device: Device,
    private readonly logger: Logger,
    private readonly cache?: WindowFolder<PageWindows>,
  ) {
    const processes: Processes = { fork: (role) => this.#fork(role), end: (child) => this.#end(child) };
    this.#choice = new DeviceChoice(device, processes, logger);
    this.#encoders = new EncoderChoice(device, processes, logger);
    this.#serving = new Serving(processes, () => this.#start(), this.#encoders);
  }

  /**
   * Starts the backend now, so that a missing one is reported before any work is done, and keeps its process for the
   * first work. Gives its description.
   */
  probe(): Promise<string> {
    this.#probed ??= this.#start().then((child) => {
      this.#spare = child;
      return this.#choice.description;
    });
    this.#probed.catch(() => (this.#probed = undefined));
    return this.#probed;
  }

  read(model: ModelFiles, page: Parsed, options?: ReadOptions): Promise<Encoded> {
    const reading = this.#read(model, page, options).finally(() => this.#inHand.delete(reading));
    this.#inHand.add(reading);
    return reading;
  }

  async forget(page: PageRef): Promise<void> {
    await Promise.allSettled(this.#inHand);
    this.cache?.forget(page);
  }

  async train(round: RoundRequest, onProgress: (share: number) => void): Promise<RoundOutcome | undefined> {
    // A round needs their memory. In a stream the next page starts them again.
    this.#serving.clear();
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

  async #read(model: ModelFiles, page: Parsed, options?: ReadOptions): Promise<Encoded> {
    // A device that was asked for must be there, even if this page needs only the encoder.
    if (this.device !== 'auto') await this.probe();
    return this.#readerOf(model).read(page, options);
  }

  async #inOwnProcess<Result>(
    call: (child: TensorProcess<'tensor'>) => Promise<Result>,
    onProgress: (share: number) => void,
  ): Promise<Result> {
    const child = await this.#start();
    child.onProgress = onProgress;
    return call(child).finally(() => this.#end(child));
  }

  async #start(): Promise<TensorProcess<'tensor'>> {
    const spare = this.#spare;
    this.#spare = undefined;
    if (spare?.isRunning && !spare.wasKilled) return spare;
    const child = await this.#choice.start();
    if (this.cache) await child.calls.cacheIn(this.cache.path, this.cache.release);
    return child;
  }

  #fork<Its extends Role>(role: Its): TensorProcess<Its> {
    if (this.#closed) throw new Error('The tensor processes are closed');
    const child = new TensorProcess(role, this.logger);
    this.#processes.add(child);
    return child;
  }

  #end(child: Pick<TensorProcess, 'kill'>): void {
    child.kill();
    this.#processes.delete(child);
  }
}
