import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Onnx from 'onnxruntime-common';
import type { Gpu } from '../tensors/devices.js';
import { installPackage, run } from '../tensors/install.js';
import { nativeHome } from '../tensors/native-home.js';

const PACKAGE = 'onnxruntime-node';
/** Our own is 1.17, which has no GPU providers. Later ones have an install script that fails where only npm's registry answers. */
const GPU_VERSION = '1.31.1';
const ERRORS_ONLY = 3;

const gpuHome = (): string => join(nativeHome(), 'onnx');
const gpuPackage = (): string => join(gpuHome(), 'node_modules', PACKAGE);

export const hasGpuRuntime = (): boolean => existsSync(gpuPackage());

/** The package has the WebGPU provider, and its install script downloads CUDA's. */
export function installGpuRuntime(withCuda: boolean): void {
  installPackage(gpuHome(), PACKAGE, GPU_VERSION);
  if (withCuda) run('npm', ['run', 'postinstall'], gpuPackage());
}

export interface Runtime {
  Tensor: typeof Onnx.Tensor;
  open(model: Uint8Array, provider?: Gpu): Promise<Onnx.InferenceSession>;
}

export function loadRuntime(forGpu: boolean): Runtime {
  const require = createRequire(forGpu ? join(gpuHome(), 'package.json') : import.meta.url);
  const { Tensor, InferenceSession } = require(PACKAGE) as typeof Onnx;
  return {
    Tensor,
    open: (model, provider) =>
      InferenceSession.create(model, {
        executionProviders: [provider ?? 'cpu'],
        intraOpNumThreads: 1,
        logSeverityLevel: ERRORS_ONLY,
        // Each graph would keep the memory of its largest window, for little gain in speed.
        enableCpuMemArena: false,
        enableMemPattern: false,
      }),
  };
}
