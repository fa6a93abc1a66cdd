import { homedir } from 'node:os';
import { join } from 'node:path';

/** The user's folder for what factstream can always make again. */
export function cacheFolder(...names: string[]): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'factstream', ...names);
}
