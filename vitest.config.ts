import { defineConfig } from 'vitest/config';
import { Sequencer, WORKERS } from './test/support/sequencer.js';
import { tidyFiles } from './test/support/tidy-files.js';

const tidy = tidyFiles();
const limits = { testTimeout: 240_000, hookTimeout: 240_000 };

export default defineConfig({
  test: {
    globalSetup: ['test/support/global-setup.ts', 'test/support/run-setup.ts'],
    sequence: { sequencer: Sequencer },
    maxWorkers: WORKERS,
    projects: [
      {
        test: {
          ...limits,
          name: 'isolated',
          include: ['test/**/*.test.ts'],
          exclude: tidy,
          setupFiles: ['test/support/take-turns.ts'],
        },
      },
      {
        test: {
          ...limits,
          name: 'tidy',
          include: tidy,
          isolate: false,
          setupFiles: ['test/support/fresh-modules.ts'],
        },
      },
    ],
  },
});
