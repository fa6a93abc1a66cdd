import { fork, type ChildProcess } from 'node:child_process';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { createBirpc, type BirpcReturn } from 'birpc';
import { HEAP_GROWTH } from '../heap-growth.js';
import { UsageError } from '../../src/core/ports/errors.js';
import type { Logger } from '../../src/core/ports/logger.js';
import { wasmFlags } from '../address-space.js';
import type { EncoderCalls } from './encoder-worker.js';
import { nativeEnvironment } from './native-home.js';
import type { TensorCalls } from './worker.js';

/** Of a limited address space, what the WebAssembly backend's tensors may take. */
const WASM_SHARE = 1 / 3;

/** A window's objects are few and die young. V8's default would take 40 MB more, and be no faster. */
const SMALL_NURSERY = '--max-semi-space-size=2';

/** TensorFlow's warning that it has no kernels for this card, and compiles them first. */
const SLOW_START = /jit-compiled from PTX/i;

function rethrow(error: Error): never {
  throw error.cause === UsageError.name ? new UsageError(error.message) : error;
}

/** The calls that each kind of process answers. */
interface Calls {
  tensor: TensorCalls;
  encoder: EncoderCalls;
}
export type Role = keyof Calls;

/** A child process that runs tensors. It answers calls in order, and its output goes to the debug log. */
export class TensorProcess<Its extends Role = Role> {
  readonly calls: BirpcReturn<Calls[Its], object>;
  onProgress?: (share: number) => void;
  readonly #child: ChildProcess;
  #ended?: Error;

  constructor(role: Its, logger: Logger) {
    this.#child = fork(createRequire(import.meta.url).resolve(`#${role}-worker`), {
      env: nativeEnvironment(),
      // Out of reach of Ctrl-C, which would look like a crash: the parent decides when it ends.
      detached: true,
      execArgv: [HEAP_GROWTH, ...wasmFlags(WASM_SHARE), ...(role === 'encoder' ? [SMALL_NURSERY] : [])],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    if (this.#child.stderr)
      createInterface(this.#child.stderr).on('line', (line) =>
        logger[SLOW_START.test(line) ? 'warn' : 'debug'](line),
      );
    this.calls = createBirpc<Calls[Its], object>(
      { progress: (share: number) => this.onProgress?.(share) },
      {
        post: (message: object) => this.#child.send(message),
        on: (listener) => this.#child.on('message', listener),
        onRequest: (_, send) => (this.#ended ? Promise.reject(this.#ended) : send().catch(rethrow)),
        timeout: -1,
      },
    );
    const end = (cause: string): void => {
      this.#ended ??= new Error(`the tensor process ended (${cause})`);
      void this.calls.$rejectPendingCalls(({ reject }) => reject(this.#ended));
    };
    this.#child.on('error', (error) => end(error.message));
    this.#child.on('exit', (code, signal) => end(signal ?? `exit code ${code}`));
  }

  get isRunning(): boolean {
    return !this.#ended;
  }

  get wasKilled(): boolean {
    return this.#child.killed;
  }

  kill(): void {
    this.#child.kill('SIGKILL');
  }
}
