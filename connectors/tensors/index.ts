import type { ModelFiles } from '../../schemas/model.js';
import type { TrialOutcome } from '../../schemas/trial.js';
import type { Trial } from '../../src/evaluation/trial.js';
import { forgettable } from '../../src/memo.js';
import type { Reading } from '../../src/model/reading.js';
import type { Logger } from '../../src/ports/logger.js';
import type { Reader, RoundOutcome, RoundRequest, Trainer, TrialRunner } from '../../src/ports/tensors.js';
import { serial } from '../../src/serial.js';
import type { Device, Request } from './protocol.js';
import { rememberingReadings } from './remembered-readings.js';
import { TensorProcess } from './tensor-process.js';

/** Reads in one long-lived child process, and trains each round in one of its own, which then gives its memory back. */
export class Tensors implements Reader, Trainer, TrialRunner {
  readonly read = rememberingReadings((model, views) => this.#read(model, views));
  readonly #inTurn = serial();
  readonly #processes = new Set<TensorProcess>();
  #reader?: { process: TensorProcess; models: ModelFiles[]; lastAnswer?: Promise<unknown> };
  #spare?: TensorProcess;
  #backend?: string;
  #closed = false;

  constructor(
    private readonly device: Device,
    private readonly logger: Logger,
  ) {
    forgettable(this);
  }

  /**
   * Starts the backend now, so that a missing one is reported before any work is done, and keeps its process for the
   * first work. Gives its description.
   */
  async probe(): Promise<string> {
    this.#spare = await this.#start();
    return this.#backend ?? '';
  }

  train(round: RoundRequest, onProgress: (share: number) => void): Promise<RoundOutcome | undefined> {
    return this.#inOwnProcess({ ask: 'train', round }, onProgress);
  }

  runTrial(trial: Trial, onProgress: (share: number) => void): Promise<TrialOutcome> {
    return this.#inOwnProcess({ ask: 'trial', trial }, onProgress);
  }

  /** Ends the reading process, and so all that it remembers of pages, once it has answered. The next read starts one. */
  clear(): void {
    void this.#inTurn(async () => {
      const reader = this.#reader;
      this.#reader = undefined;
      await Promise.allSettled([reader?.lastAnswer]);
      if (reader) this.#end(reader.process);
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const child of this.#processes) this.#end(child);
  }

  /** Requests are sent in turn, but without waiting for answers, so that the process never waits for this one. */
  async #read(model: ModelFiles, views: Uint8Array[]): Promise<Reading[][]> {
    const { answer } = await this.#inTurn(async () => {
      this.#reader ??= { process: await this.#start(), models: [] };
      const reader = this.#reader;
      // A backend that has failed once is not to be trusted with the next page.
      const abandon = (error: unknown): never => {
        this.#end(reader.process);
        if (this.#reader === reader) this.#reader = undefined;
        throw error;
      };
      // A page is read by a model's own part and by its general one, so each kind has its slot.
      const slot = Number(model.spec.general);
      if (reader.models[slot] !== model)
        await reader.process.ask({ ask: 'load', slot, model }).catch(abandon);
      reader.models[slot] = model;
      const answer = reader.process.ask<Reading[][]>({ ask: 'read', slot, views }).catch(abandon);
      reader.lastAnswer = answer;
      return { answer };
    });
    return answer;
  }

  async #inOwnProcess<Result>(request: Request, onProgress: (share: number) => void): Promise<Result> {
    const child = await this.#start();
    return child.ask<Result>(request, onProgress).finally(() => this.#end(child));
  }

  async #start(): Promise<TensorProcess> {
    if (this.#closed) throw new Error('The tensor processes are closed');
    const spare = this.#spare;
    this.#spare = undefined;
    if (spare?.isRunning) return spare;
    const child = new TensorProcess(this.logger);
    this.#processes.add(child);
    try {
      const backend = await child.ask<string>({ ask: 'start', device: this.device });
      if (backend !== this.#backend) this.logger.info(`Tensors: ${backend}`);
      this.#backend = backend;
      return child;
    } catch (error) {
      this.#end(child);
      throw error;
    }
  }

  #end(child: TensorProcess): void {
    child.kill();
    this.#processes.delete(child);
  }
}
