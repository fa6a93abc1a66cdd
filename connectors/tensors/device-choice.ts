import pTimeout from 'p-timeout';
import type { Logger } from '../../src/core/ports/logger.js';
import { GPUS, type Device, type Gpu } from './devices.js';
import type { Role, TensorProcess } from './tensor-process.js';

export const LIMIT_SECONDS = 60;

export interface Processes {
  fork<Its extends Role>(role: Its): TensorProcess<Its>;
  end(child: Pick<TensorProcess, 'kill'>): void;
}

/**
 * Starts tensor processes on a device. A GPU that is too new for its driver or library may stall for half an hour, crash
 * or miscalculate, and only another process can give up on it. `auto` then goes on without it, from there on.
 */
export class DeviceChoice {
  /** Of the backend that was started last. */
  description = '';
  #gpus: readonly Gpu[] = GPUS;

  constructor(
    private readonly device: Device,
    private readonly processes: Processes,
    private readonly logger: Logger,
    private readonly limitSeconds = LIMIT_SECONDS,
  ) {}

  async start(): Promise<TensorProcess<'tensor'>> {
    const [child, gpus] = [this.processes.fork('tensor'), this.#gpus];
    const doubted = this.device === 'auto' ? gpus[0] : undefined;
    try {
      const description = await pTimeout(child.calls.start(this.device, gpus), {
        milliseconds: doubted ? 1000 * this.limitSeconds : Infinity,
        message: `no answer in ${this.limitSeconds} s`,
      });
      if (description !== this.description) this.logger.info(`Tensors: ${description}`);
      this.description = description;
      return child;
    } catch (error) {
      const wasEnded = child.wasKilled;
      this.processes.end(child);
      if (!doubted || wasEnded) throw error;
      if (gpus === this.#gpus) {
        this.#gpus = gpus.slice(1);
        this.logger.warn(
          `The tensors did not start (${(error as Error).message}), so they are tried without ${doubted}. With --device ${doubted} there is no time limit`,
        );
      }
      return this.start();
    }
  }
}
