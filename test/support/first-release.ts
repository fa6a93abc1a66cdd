import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { scratchFolder } from './scratch.js';

/** The data folder and model that the first release stored. */
export function firstRelease() {
  const cwd = scratchFolder();
  execFileSync('tar', ['-xzf', join(import.meta.dirname, '../formats/1/stored.tar.gz')], { cwd });
  return { data: join(cwd, 'data'), model: join(cwd, 'model') };
}
