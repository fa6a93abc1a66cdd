import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Logger } from '../../src/core/ports/logger.js';
import { installPackage, run } from './install.js';
import { condaPrefix, NATIVE_PACKAGE, nativeHome } from './native-home.js';

export const NATIVE_SOURCES = ['conda-forge', 'tensorflow'] as const;
export type NativeSource = (typeof NATIVE_SOURCES)[number];

const LIBTENSORFLOW = 'libtensorflow=2.19.1';
const CONDA_CLIENTS = ['micromamba', 'mamba', 'conda'];

/** Installs the native binding, with TensorFlow's own library (CUDA or CPU) or with conda-forge's (CPU). */
export function setUpNative(source: NativeSource, logger: Logger): void {
  const home = nativeHome();
  const packageDir = join(home, 'node_modules', NATIVE_PACKAGE);
  const conda = CONDA_CLIENTS.find((client) => spawnSync(client, ['--version']).status === 0);
  if (source === 'conda-forge' && !conda) {
    throw new Error(`Install one of ${CONDA_CLIENTS.join(', ')} first, or pass --from tensorflow`);
  }

  logger.info(`Installing ${NATIVE_PACKAGE} in ${home}`);
  rmSync(packageDir, { recursive: true, force: true });
  // Importing the library itself would slow the start of every command.
  const { version } = createRequire(import.meta.url)('@tensorflow/tfjs-core/package.json') as {
    version: string;
  };
  installPackage(home, NATIVE_PACKAGE, version);

  if (!conda || source === 'tensorflow') {
    rmSync(condaPrefix(), { recursive: true, force: true });
    run('npm', ['run', 'install'], packageDir);
    return;
  }
  if (!existsSync(join(condaPrefix(), 'lib', 'libtensorflow.so'))) {
    logger.info(`Installing ${LIBTENSORFLOW} from conda-forge`);
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    run(conda, ['create', '--yes', '--quiet', '--prefix', condaPrefix(), ...channel, LIBTENSORFLOW], home);
  }
  logger.info('Building the binding');
  mkdirSync(join(packageDir, 'deps'));
  for (const folder of ['include', 'lib'])
    symlinkSync(join(condaPrefix(), folder), join(packageDir, 'deps', folder));
  run(
    'npm',
    ['exec', '--no', '--', 'node-pre-gyp', 'install', '--build-from-source', '--loglevel=error'],
    packageDir,
  );
}
