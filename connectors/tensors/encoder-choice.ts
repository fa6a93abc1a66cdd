import pTimeout from 'p-timeout';
import type { EncoderFiles } from '../../schemas/model.js';
import type { Logger } from '../../src/core/ports/logger.js';
import { hasGpuRuntime } from '../onnx/runtime.js';
import { LIMIT_SECONDS, type Processes } from './device-choice.js';
import { GPUS, type Device, type Gpu } from './devices.js';

/** The encoder's processes share the GPU, where each has a core of its own. */
const LEAST_GAIN = 2;

/** Chooses where the encoder runs, once for all of a worker's processes. A GPU is tried in one that may stall or crash. */
export class EncoderChoice {
  #chosen?: Promise<Gpu | undefined>;

  constructor(
    private readonly device: Device,
    private readonly processes: Processes,
    private readonly logger: Logger,
    private readonly limitSeconds = LIMIT_SECONDS,
  ) {}

  /** None stands for the CPU. */
  gpuFor(files: EncoderFiles): Promise<Gpu | undefined> {
    return (this.#chosen ??= this.#choose(files));
  }

  async #choose(files: EncoderFiles): Promise<Gpu | undefined> {
    const gpus = hasGpuRuntime() ? GPUS.filter((gpu) => ['auto', gpu].includes(this.device)) : [];
    const obstacles: string[] = [];
    for (const gpu of gpus) {
      try {
        const gain = await this.#gainOn(gpu, files);
        const speed = `${gain.toPrecision(2)} times as fast as one core`;
        if (this.device === 'auto' && gain < LEAST_GAIN) throw new Error(`it is ${speed}`);
        this.logger.info(`Encoder: on ${gpu}, ${speed}`);
        return gpu;
      } catch (error) {
        obstacles.push(`${gpu}: ${(error as Error).message.split('\n')[0]}`);
      }
    }
    if (obstacles.length) this.logger.warn(`The encoder stays on the CPU (${obstacles.join('; ')})`);
    return undefined;
  }

  async #gainOn(gpu: Gpu, files: EncoderFiles): Promise<number> {
    const child = this.processes.fork('encoder');
    return pTimeout(child.calls.tryGpu(files, gpu), {
      milliseconds: 1000 * this.limitSeconds,
      message: `no answer in ${this.limitSeconds} s`,
    }).finally(() => this.processes.end(child));
  }
}
