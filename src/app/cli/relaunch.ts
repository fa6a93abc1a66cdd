import { fork } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { wasmFlags } from '../../../connectors/address-space.js';

const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** This process has WebAssembly only in the HTTP parser of `fetch`. */
const WASM_SHARE = 1 / 64;

/** Whoever kills the parent means this process. */
function dieWithParent(): void {
  const die = (): boolean => process.kill(process.pid, 'SIGKILL');
  if (process.connected === false) die();
  process.once('disconnect', die).channel?.unref();
}

/**
 * Under `ulimit -v`, Node needs flags that it takes only at its start. The command then runs in a child that has
 * them, and this process ends with it.
 */
export async function relaunchIfLimited(script: string): Promise<void> {
  const flags = wasmFlags(WASM_SHARE);
  if (!flags.length) return;
  if (flags.every((flag) => process.execArgv.includes(flag))) return dieWithParent();
  const child = fork(script, process.argv.slice(2), {
    execArgv: [...process.execArgv, ...flags],
    // glibc would map 64 MiB for each thread.
    env: { MALLOC_ARENA_MAX: '2', ...process.env },
    // Or Ctrl-C would reach it twice.
    detached: true,
  });
  for (const signal of FORWARDED) process.on(signal, () => child.kill(signal));
  const [code, signal] = (await once(child, 'exit')) as [number, null] | [null, NodeJS.Signals];
  process.exit(code ?? 128 + constants.signals[signal]);
}
