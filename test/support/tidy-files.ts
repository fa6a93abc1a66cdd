import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { mentions, TEST_FOLDER } from './mentions.js';

/** The signs of a test that changes its process, or starts others. */
const UNTIDY = [
  ...['vi.mock', 'vi.doMock', 'vi.spyOn', 'vi.stub', 'globalThis', 'startBackend'],
  ...['node:child_process', 'execa', 'Tensors', '/servers.js'],
];

/** The test files that can run one after another in a process. Most take far less time than their imports do. */
export const tidyFiles = (): string[] =>
  readdirSync(TEST_FOLDER, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.test.ts'))
    .filter((path) => !UNTIDY.some((word) => mentions(join(TEST_FOLDER, path), word)))
    .map((path) => `test/${path}`);
