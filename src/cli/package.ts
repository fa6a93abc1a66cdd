import { createRequire } from 'node:module';

export const PACKAGE = createRequire(import.meta.url)('factstream/package.json') as Record<
  'version' | 'description',
  string
>;
