import { fork, type ChildProcess } from 'node:child_process';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { HEAP_GROWTH } from '../heap-growth.js';
import { UsageError } from '../../src/core/ports/errors.js';
import type { Logger } from '../../src/core/ports/logger.js';
import { wasmFlags } from '../address-space.js';
import { nativeEnvironment } from './native-home.js';
import type { Reply, Request } from './protocol.js';

/** Of a limited address space, what the WebAssembly backend's tensors may take. */
const WASM_SHARE = 1 / 3;

interface Pending {
  resolve(result: unknown): void;
  reject: (error: Error) => void;
  onProgress?: (share: number) => void;
}

/** A child process that runs tensors. It answers requests in order, and its output goes to the debug log. */
export class TensorProcess {
  readonly #child: ChildProcess;
  readonly #pending: Pending[] = [];
  #ended?: Error;

  constructor(logger: Logger) {
    this.#child = fork(createRequire(import.meta.url).resolve('#tensor-worker'), {
      env: nativeEnvironment(),
      // Out of reach of Ctrl-C, which would look like a crash: the parent decides when it ends.
      detached: true,
      // Reading makes many short-lived objects, and a larger nursery halves the time spent collecting them.
      execArgv: [
        '--min-semi-space-size=32',
        '--max-semi-space-size=32',
        HEAP_GROWTH,
        ...wasmFlags(WASM_SHARE),
      ],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    if (this.#child.stderr) createInterface(this.#child.stderr).on('line', (line) => logger.debug(line));
    this.#child.on('message', (reply: Reply) => {
      if ('progress' in reply) this.#pending[0]?.onProgress?.(reply.progress);
      else if ('error' in reply)
        this.#pending.shift()?.reject(new (reply.usage ? UsageError : Error)(reply.error));
      else this.#pending.shift()?.resolve(reply.result);
    });
    const end = (cause: string): void => {
      this.#ended ??= new Error(`the tensor process ended (${cause})`);
      for (const { reject } of this.#pending.splice(0)) reject(this.#ended);
    };
    this.#child.on('error', (error) => end(error.message));
    this.#child.on('exit', (code, signal) => end(signal ?? `exit code ${code}`));
  }

  get isRunning(): boolean {
    return !this.#ended;
  }

  ask<Result>(request: Request, onProgress?: (share: number) => void): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      this.#pending.push({ resolve, reject, onProgress });
      this.#child.send(request);
    });
  }

  kill(): void {
    this.#child.kill('SIGKILL');
  }
}
