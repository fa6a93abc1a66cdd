import { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import * as tf from '@tensorflow/tfjs-core';

/** The pool reuses a buffer only for one of the very same size, and batches seldom repeat theirs. */
const MOST_IDLE_BYTES = 128 * 2 ** 20;

interface BufferPool {
  freeBuffers: Map<string, GPUBuffer[]>;
  numFreeBuffers: number;
  numBytesUsed: number;
  numBytesAllocated: number;
}

/** Starts a task of Dawn's, and blocks until it has ended. Dawn polls through the global `setImmediate`. */
function finish(task: () => Promise<unknown>): void {
  const { setImmediate } = globalThis;
  const polls: (() => void)[] = [];
  Object.assign(globalThis, { setImmediate: (poll: () => void) => polls.push(poll) });
  try {
    task().catch(() => undefined);
    while (polls.length) polls.shift()?.();
  } finally {
    Object.assign(globalThis, { setImmediate });
  }
}

/**
 * The WebGPU backend, mended for Node: it reads synchronously without a browser's canvas, its pool of buffers is
 * bounded, and a failed command is an error and not a tensor of zeros.
 */
export class DawnBackend extends WebGPUBackend {
  #failure?: string;

  constructor(...[device, info]: ConstructorParameters<typeof WebGPUBackend>) {
    super(device, info);
    device.addEventListener('uncapturederror', (event) => {
      this.#failure ??= event.error.message;
    });
  }

  override readSync(dataId: object): tf.backend_util.BackendValues {
    const data = this.tensorMap.get(dataId);
    data.values ??= tf.util.convertBackendValuesAndArrayBuffer(
      this.#download(data.resource as GPUBuffer),
      data.dtype,
    );
    return data.values;
  }

  #download(buffer: GPUBuffer): ArrayBuffer {
    const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
    const staging = this.bufferManager.acquireBuffer(buffer.size, usage);
    this.ensureCommandEncoderReady();
    this.endComputePassEncoder();
    (this['commandEncoder'] as GPUCommandEncoder).copyBufferToBuffer(buffer, 0, staging, 0, buffer.size);
    this['submitQueue']();
    finish(() => staging.mapAsync(GPUMapMode.READ));
    if (this.#failure ?? staging.mapState !== 'mapped')
      throw new Error(`WebGPU failed: ${this.#failure ?? 'a tensor could not be read from the device'}`);
    const bytes = staging.getMappedRange().slice(0);
    staging.unmap();
    this.bufferManager.releaseBuffer(staging);
    this.#trimPool();
    return bytes;
  }

  /** Only while no command waits to be submitted, since one may name an idle buffer. */
  #trimPool(): void {
    const pool = this.bufferManager as unknown as BufferPool;
    if (pool.numBytesAllocated - pool.numBytesUsed < MOST_IDLE_BYTES) return;
    for (const idle of pool.freeBuffers.values()) for (const buffer of idle.splice(0)) buffer.destroy();
    Object.assign(pool, { numFreeBuffers: 0, numBytesAllocated: pool.numBytesUsed });
  }
}
