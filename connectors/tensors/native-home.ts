import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from '../files/folders.js';

export const NATIVE_PACKAGE = '@tensorflow/tfjs-node-gpu';

/** Where `factstream setup-native` installs. It lies outside `node_modules`, so that it outlasts `npm ci`. */
export function nativeHome(): string {
  return process.env.FACTSTREAM_NATIVE_HOME || cacheFolder('native');
}

export function condaPrefix(): string {
  return join(nativeHome(), 'libtensorflow');
}

/** The environment of a process that loads TensorFlow. */
export function nativeEnvironment(): NodeJS.ProcessEnv {
  // conda-forge's build needs a newer C++ runtime than Debian 12's, which Node would otherwise load first.
  const runtime = join(condaPrefix(), 'lib', 'libstdc++.so.6');
  const preload = [existsSync(runtime) && runtime, process.env.LD_PRELOAD].filter(Boolean).join(':');
  return {
    TF_CPP_MIN_LOG_LEVEL: '1',
    TF_FORCE_GPU_ALLOW_GROWTH: 'true',
    // The model's operations are too small to gain from a thread pool, and the trainer and reader share the cores.
    TF_NUM_INTRAOP_THREADS: '1',
    // oneDNN compiles code for each new shape, and a stream's batches seldom repeat theirs.
    TF_ENABLE_ONEDNN_OPTS: '0',
    // glibc would otherwise hand every large tensor back to the kernel, and fault it in again at the next step.
    // Beyond these sizes, a reader would keep all that its longest page took.
    MALLOC_MMAP_THRESHOLD_: String(16 * 1024 * 1024),
    MALLOC_TRIM_THRESHOLD_: String(32 * 1024 * 1024),
    ...process.env,
    ...(preload && { LD_PRELOAD: preload }),
  };
}
