import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import { getHeapStatistics } from 'node:v8';
import { Worker } from 'node:worker_threads';
import type { MemoryWatch } from '../../src/core/ports/memory-watch.js';

/** No sound page takes this much of the memory that is left, and the rest gives the watcher time to write. */
const TELLING_SHARE = 0.25;

/** It has a thread of its own, since work that fills the memory may never yield to the event loop. */
const WATCHER = `
  const { parentPort, workerData: { path, limit } } = require('node:worker_threads');
  const timer = setInterval(() => {
    if (process.memoryUsage.rss() - start < limit) return;
    clearInterval(timer);
    require('node:fs').writeFileSync(path, '');
  }, 10);
  const start = process.memoryUsage.rss();
  parentPort.postMessage('watching');`;

function bytesLeft(): number {
  const { heap_size_limit: limit, used_heap_size: used } = getHeapStatistics();
  const machine = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.min(limit - used, machine - process.memoryUsage.rss());
}

/** Keeps each note as an empty file in `folder`. */
export function memoryWatch(folder: string): MemoryWatch {
  const pathOf = (name: string): string => join(folder, `out-of-memory-${name}`);
  return {
    async start(name) {
      const path = pathOf(name);
      const forget = (): void => rmSync(path, { force: true });
      forget();
      const workerData = { path, limit: bytesLeft() * TELLING_SHARE };
      const watcher = new Worker(WATCHER, { eval: true, execArgv: [], workerData });
      await once(watcher, 'message');
      // A full disk costs the note, and must not cost the process.
      watcher.on('error', () => undefined).unref();
      return { stop: () => void watcher.terminate().then(forget) };
    },
    ranOut: (name) => existsSync(pathOf(name)),
  };
}
