import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);

export const PACKAGE = require('factstream/package.json') as Record<'version' | 'description', string>;

/** The path of a folder that ships in the package. */
export function packaged(folder: 'sample' | 'starter' | 'dist/page'): string {
  return join(dirname(require.resolve('factstream/package.json')), folder);
}
