import { existsSync } from 'node:fs';
import { join } from 'node:path';

export const SPEC_FILE = 'reader.json';

/** It is apart from the encoder so that asking loads no runtime. */
export function isEncoderFolder(folder: string): boolean {
  return existsSync(join(folder, SPEC_FILE));
}
