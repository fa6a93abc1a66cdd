import { readFileSync } from 'node:fs';

/** The bytes that this process may map, as `ulimit -v` sets them. Only Linux enforces that. */
export function addressSpaceLimit(): number {
  try {
    return Number(
      /^Max address space +(\d+)/m.exec(readFileSync('/proc/self/limits', 'utf8'))?.[1] ?? Infinity,
    );
  } catch {
    return Infinity;
  }
}

const WASM_PAGE_BYTES = 64 * 1024;
const MOST_WASM_BYTES = 4 * 2 ** 30;

/**
 * Node's flags for a process that uses WebAssembly. Left alone, V8 maps 10 GiB for each memory, and without those
 * guard pages still as much as it can get. Under a limit, a memory gets up to `share` of it.
 */
export function wasmFlags(share: number): string[] {
  const limit = addressSpaceLimit();
  if (limit === Infinity) return [];
  const pages = Math.floor(Math.min(limit * share, MOST_WASM_BYTES) / WASM_PAGE_BYTES);
  return ['--disable-wasm-trap-handler', `--wasm-max-mem-pages=${pages}`];
}
