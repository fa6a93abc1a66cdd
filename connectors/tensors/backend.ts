import * as tf from '@tensorflow/tfjs-core';
import { UsageError } from '../../src/core/ports/errors.js';
import type { Hardware } from '../../src/train/budget.js';
import { findsCuda, loadNative, tuneNative } from './native.js';
import type { Device } from './devices.js';
import { speedUpWasmKernels } from './wasm-kernels.js';
import { findAdapter, type Adapter } from './webgpu.js';

function startNative(where: string): string {
  tuneNative();
  return `native TensorFlow with the fused LSTM, on ${where}`;
}

async function startWebGpu(adapter: Adapter): Promise<string> {
  await adapter.start();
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

const STARTS: Record<Device, () => Promise<string>> = {
  async auto() {
    const obstacle = loadNative();
    if (!obstacle && findsCuda()) return startNative('CUDA');
    const adapter = await findAdapter();
    if (typeof adapter !== 'string' && !adapter.isSoftware) return startWebGpu(adapter);
    return obstacle
      ? startWasm(`${obstacle}; "factstream setup-native" makes it faster`)
      : startNative('the CPU, as it finds no GPU');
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
export function startBackend(device: Device): Promise<string> {
  tf.enableProdMode();
  return STARTS[device]();
}

/** Of the backend that was started. */
export function hardware(): Hardware {
  const backend = tf.getBackend();
  if (backend === 'wasm') return backend;
  return backend === 'webgpu' || findsCuda() ? 'gpu' : 'cpu';
}
