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

export interface Backend {
  name: 'cuda' | 'cpu' | 'wasm';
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

/** Chooses this process's tensor backend. The process must have been started with `nativeEnvironment()`. */
export async function startBackend(device: Device): Promise<Backend> {
  tf.enableProdMode();
  if (device === 'cpu') process.env.CUDA_VISIBLE_DEVICES = '-1';
  const obstacle = device === 'wasm' ? undefined : loadNative();
  if (device !== 'wasm' && !obstacle) {
    const backend = tf.backend() as unknown as NativeBackend;
    registerFusedLstm(backend);
    const [name, where] = backend.isUsingGpuDevice
      ? (['cuda', 'CUDA'] as const)
      : ([
          'cpu',
          device === 'cpu' ? 'the CPU, as --device asks' : 'the CPU, as it finds no CUDA device',
        ] as const);
    return { name, description: `native TensorFlow with the fused LSTM, on ${where}` };
  }
  if (device === 'cpu') throw new UsageError(`--device cpu: ${obstacle}. Run "factstream setup-native"`);

  // The core has no gradients of its own: the union package registers them.
  await import('@tensorflow/tfjs');
  await import('@tensorflow/tfjs-backend-wasm');
  speedUpWasmKernels();
  if (!(await tf.setBackend('wasm'))) throw new Error('The WebAssembly tensor backend failed to start');
  const why = obstacle ? `${obstacle}; "factstream setup-native" makes it faster` : '--device asks';
  return { name: 'wasm', description: `WebAssembly, as ${why}` };
}
