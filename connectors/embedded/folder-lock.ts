import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../../src/core/ports/errors.js';
import { tryFileLock } from './file-lock.js';

const LOCK_FILE = 'graph.lock';
const HOLDER_FILE = 'graph.owner';
const WANTED_FILE = 'graph.wanted';

export const OwnerAddress = z.object({ port: z.int(), token: z.string() });
export type OwnerAddress = z.infer<typeof OwnerAddress>;

/** Who holds the lock. An owner gives an address once it serves readers; a reader never does. */
const Holder = z.object({ pid: z.int(), address: OwnerAddress.optional() });
export type Holder = z.infer<typeof Holder>;

export interface FolderLock {
  announce(address: OwnerAddress): void;
  /** Whether another has tried for it since it was taken, or its folder was removed. */
  isWanted(): boolean;
  release(): void;
}

function writeHolder(dataDir: string, holder: Holder): void {
  const draft = join(dataDir, `${HOLDER_FILE}.new`);
  rmSync(draft, { force: true });
  writeFileSync(draft, JSON.stringify(holder), { mode: 0o600 });
  renameSync(draft, join(dataDir, HOLDER_FILE));
}

/** A killed holder leaves its note behind, so this means something only while the lock is taken. */
export function readHolder(dataDir: string): Holder | undefined {
  try {
    return Holder.parse(JSON.parse(readFileSync(join(dataDir, HOLDER_FILE), 'utf8')));
  } catch {
    return undefined;
  }
}

/** Undefined if another has the lock, who is then told that it is wanted. */
export function tryLock(dataDir: string): FolderLock | undefined {
  const wanted = join(dataDir, WANTED_FILE);
  let lock: ReturnType<typeof tryFileLock>;
  try {
    lock = tryFileLock(join(dataDir, LOCK_FILE));
    if (!lock) {
      if (!readHolder(dataDir)?.address && !existsSync(wanted)) writeFileSync(wanted, '');
      return undefined;
    }
    rmSync(wanted, { force: true });
    writeHolder(dataDir, { pid: process.pid });
  } catch (error) {
    lock?.close();
    throw new UsageError(`cannot use the data folder ${dataDir}: ${(error as Error).message}`);
  }
  return {
    announce: (address) => writeHolder(dataDir, { pid: process.pid, address }),
    isWanted: () => existsSync(wanted) || !existsSync(join(dataDir, HOLDER_FILE)),
    release: () => {
      rmSync(join(dataDir, HOLDER_FILE), { force: true });
      lock.close();
    },
  };
}
