import { realpathSync, statSync } from 'node:fs';
import type { Input } from '../../src/ports/input.js';
import { assertReadable, displayName } from './bytes.js';
import { readLines } from './lines.js';

/** A file of revisions, or standard input for `-`. Throws `UsageError` at once if it can't be read. */
export function openInput(path: string): Input {
  assertReadable(path);
  const stat = path === '-' ? undefined : statSync(path);
  return {
    name: displayName(path),
    identity: stat?.isFile() ? `${realpathSync(path)} ${stat.size} ${stat.mtimeMs}` : undefined,
    lines: () => readLines(path),
  };
}
