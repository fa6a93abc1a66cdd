import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const scratchRoot = process.env.FACTSTREAM_TEST_SCRATCH!;

/** An empty folder that is removed when the test run ends. */
export const scratchFolder = () => mkdtempSync(join(scratchRoot, 'case-'));

export function scratchFile(name: string, content: string | Buffer) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}
