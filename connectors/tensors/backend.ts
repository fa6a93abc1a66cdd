import * as tf from '@tensorflow/tfjs-core';
import { UsageError } from '../../src/core/ports/errors.js';
import type { Hardware } from '../../src/train/budget.js';
import { findsCuda, loadNative, tuneNative } from './native.js';
import { GPUS, type Device, type Gpu } from './devices.js';
import { speedUpWasmKernels } from './wasm-kernels.js';
import { findAdapter, type Adapter } from './webgpu.js';

/** A GPU shows its faults only at its first kernels. */
function tryOut(): void {
  const [product] = tf.tidy(() => tf.sum(tf.relu(tf.matMul(tf.ones([8, 8]), tf.ones([8, 8])))).dataSync());
  if (product !== 8 ** 3) throw new Error(`the GPU gave ${product} for ${8 ** 3}`);
}

function startNative(where: string): string {
  tuneNative();
  if (findsCuda()) tryOut();
  return `native TensorFlow with the fused LSTM, on ${where}`;
}

async function startWebGpu(adapter: Adapter): Promise<string> {
  await adapter.start();
  tryOut();
  const caveat = adapter.isSoftware
    ? ', a software adapter, which is far slower than --device cpu or wasm'
    : '';
  return `WebGPU, on ${adapter.name}${caveat}`;
}

async function startWasm(why: string): Promise<string> {
  // The core has no gradients of its own: the union package registers them.
  await import('@tensorflow/tfjs');
  await import('@tensorflow/tfjs-backend-wasm');
  speedUpWasmKernels();
  if (!(await tf.setBackend('wasm'))) throw new Error('The WebAssembly tensor backend failed to start');
  return `WebAssembly, as ${why}`;
}

const STARTS: Record<Device, (gpus: readonly Gpu[]) => Promise<string>> = {
  async auto(gpus) {
    if (!gpus.includes('cuda')) process.env.CUDA_VISIBLE_DEVICES = '-1';
    const obstacle = loadNative();
    if (!obstacle && findsCuda()) return startNative('CUDA');
    const adapter = gpus.includes('webgpu') && (await findAdapter());
    if (typeof adapter === 'object' && !adapter.isSoftware) return startWebGpu(adapter);
    return obstacle
      ? startWasm(`${obstacle}; "factstream setup-native" makes it faster`)
      : startNative(`the CPU, as it finds no GPU${gpus.length < GPUS.length ? ' that works' : ''}`);
  },
  async cuda() {
    const obstacle = loadNative();
    if (!obstacle && findsCuda()) return startNative('CUDA');
    throw new UsageError(
      `--device cuda: ${obstacle ?? 'TensorFlow finds no CUDA device'}. ` +
        'It needs an NVIDIA GPU, CUDA 11, cuDNN 8 and "factstream setup-native --from tensorflow"',
    );
  },
  async webgpu() {
    const adapter = await findAdapter();
    if (typeof adapter !== 'string') return startWebGpu(adapter);
    throw new UsageError(
      `--device webgpu: ${adapter}. It needs a GPU, and on Linux its Vulkan driver and libvulkan.so.1`,
    );
  },
  async cpu() {
    process.env.CUDA_VISIBLE_DEVICES = '-1';
    const obstacle = loadNative();
    if (obstacle) throw new UsageError(`--device cpu: ${obstacle}. Run "factstream setup-native"`);
    return startNative('the CPU, as --device asks');
  },
  wasm: () => startWasm('--device asks'),
};

/**
 * Chooses this process's tensor backend, and says which it is and why. The process must have been started with
 * `nativeEnvironment()`.
 */
export function startBackend(device: Device, gpus: readonly Gpu[] = GPUS): Promise<string> {
  tf.enableProdMode();
  return STARTS[device](gpus);
}

/** Of the backend that was started. */
export function hardware(): Hardware {
  const backend = tf.getBackend();
  if (backend === 'wasm') return backend;
  return backend === 'webgpu' || findsCuda() ? 'gpu' : 'cpu';
}
