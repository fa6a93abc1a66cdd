import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { UsageError } from '../../src/core/ports/errors.js';

/** The user's folder for what factstream can always make again. */
export function cacheFolder(...names: string[]): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'factstream', ...names);
}

/** Makes a folder unless it is there. `purpose` completes "Cannot … FOLDER" in the `UsageError`. */
export function makeFolder(folder: string, purpose: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new UsageError(`Cannot ${purpose} ${folder}: ${(error as Error).message}`);
  }
}
