import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import util from 'node:util';
import * as tf from '@tensorflow/tfjs-core';
import { UsageError } from '../../src/ports/errors.js';
import { registerFusedLstm, type NativeBackend } from './fused-lstm.js';
import { NATIVE_PACKAGE, nativeHome } from './native-home.js';
import type { Device } from './protocol.js';
import { speedUpWasmKernels } from './wasm-kernels.js';
import { findAdapter, type Adapter } from './webgpu.js';

export interface Backend {
  name: Exclude<Device, 'auto'>;
  /** Which path is in use and why, for the log. */
  description: string;
}

/** Loads the native binding, or says why it can't be. */
function loadNative(): string | undefined {
  // Node 23 removed these two, and tfjs-node still calls them.
  Object.assign(util, {
    isNullOrUndefined: (value: unknown) => (value ?? null) === null,
    isArray: Array.isArray,
  });
  const installed = existsSync(join(nativeHome(), 'node_modules', NATIVE_PACKAGE));
  try {
    createRequire(installed ? join(nativeHome(), 'package.json') : import.meta.url)(NATIVE_PACKAGE);
    return undefined;
  } catch (error) {
    const [reason = ''] = String((error as Error).message).split('\n');
    const absent = /Cannot find module|can not be found/.test(reason);
    return absent ? 'the native binding is not installed' : `the native binding failed to load (${reason})`;
  }
}

const nativeBackend = (): NativeBackend => tf.backend() as unknown as NativeBackend;

function startNative(name: 'cuda' | 'cpu', where: string): Backend {
  registerFusedLstm(nativeBackend());
  return { name, description: `native TensorFlow with the fused LSTM, on ${where}` };
}

async function startWebGpu(adapter: Adapter): Promise<Backend> {
  await adapter.start();
  const caveat = adapter.isSoftware
    ? ', a software adapter, which is far slower than --device cpu or wasm'
    : '';
  return { name: 'webgpu', description: `WebGPU, on ${adapter.name}${caveat}` };
}

async function startWasm(why: string): Promise<Backend> {
  // The core has no gradients of its own: the union package registers them.
  await import('@tensorflow/tfjs');
  await import('@tensorflow/tfjs-backend-wasm');
  speedUpWasmKernels();
  if (!(await tf.setBackend('wasm'))) throw new Error('The WebAssembly tensor backend failed to start');
  return { name: 'wasm', description: `WebAssembly, as ${why}` };
}

const STARTS: Record<Device, () => Promise<Backend>> = {
  async auto() {
    const obstacle = loadNative();
    if (!obstacle && nativeBackend().isUsingGpuDevice) return startNative('cuda', 'CUDA');
    const adapter = await findAdapter();
    if (typeof adapter !== 'string' && !adapter.isSoftware) return startWebGpu(adapter);
    return obstacle
      ? startWasm(`${obstacle}; "factstream setup-native" makes it faster`)
      : startNative('cpu', 'the CPU, as it finds no GPU');
  },
  async cuda() {
    const obstacle = loadNative();
    if (!obstacle && nativeBackend().isUsingGpuDevice) return startNative('cuda', 'CUDA');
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
    return startNative('cpu', 'the CPU, as --device asks');
  },
  wasm: () => startWasm('--device asks'),
};

/** Chooses this process's tensor backend. The process must have been started with `nativeEnvironment()`. */
export function startBackend(device: Device): Promise<Backend> {
  tf.enableProdMode();
  return STARTS[device]();
}
