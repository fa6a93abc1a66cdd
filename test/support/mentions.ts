import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export const TEST_FOLDER = resolve(import.meta.dirname, '..');
const DECLARATIONS = join(import.meta.dirname, 'servers.ts');

/** Whether a test file, or any test helper that it imports, contains `word`. */
export function mentions(file: string, word: string, seen = new Set([DECLARATIONS])): boolean {
  if (seen.has(file) || !file.startsWith(TEST_FOLDER) || !existsSync(file)) return false;
  seen.add(file);
  const source = readFileSync(file, 'utf8');
  const imports = [...source.matchAll(/from '(\.[^']+)\.js'/g)];
  return (
    source.includes(word) ||
    imports.some(([, path]) => mentions(resolve(dirname(file), `${path}.ts`), word, seen))
  );
}
