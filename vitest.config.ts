import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { Sequencer } from './test/support/sequencer.js';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/global-setup.ts', 'test/support/tensor-setup.ts'],
    setupFiles: ['test/support/take-turns.ts'],
    sequence: { sequencer: Sequencer },
    // One more than the cores, since the files that use servers spend much of their time waiting.
    maxWorkers: Math.min(availableParallelism() + 1, 6),
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
