import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { tryLock } from './folder-lock.js';

/** The first name of a role that no running worker of this data folder has. It is held until it is closed. */
export function claimWorkerName(dataDir: string, role: string): { name: string; close(): void } {
  for (let number = 1; ; number++) {
    const name = `${role}-${number}`;
    const folder = join(dataDir, 'workers', name);
    mkdirSync(folder, { recursive: true });
    const lock = tryLock(folder);
    if (lock) return { name, close: () => lock.release() };
  }
}
