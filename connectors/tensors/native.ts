import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import util from 'node:util';
import * as tf from '@tensorflow/tfjs-core';
import { registerFusedKernels } from './fused-kernels.js';
import type { NativeBackend } from './native-backend.js';
import { NativeCalls } from './native-calls.js';
import { NATIVE_PACKAGE, nativeHome } from './native-home.js';
import { speedUpNativeKernels } from './native-kernels.js';

/** Loads the native binding, or says why it can't be. */
export function loadNative(): string | undefined {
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

export function findsCuda(): boolean {
  return nativeBackend().isUsingGpuDevice;
}

/** Gives the loaded backend our kernels. */
export function tuneNative(): void {
  const calls = new NativeCalls(nativeBackend());
  speedUpNativeKernels(calls);
  registerFusedKernels(calls);
}
