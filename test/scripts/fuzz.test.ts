import { afterAll, expect, test } from 'vitest';
import { removeScratch } from '../../scripts/fuzz/file-targets.js';
import { fuzz, TARGETS } from '../../scripts/fuzz/properties.js';

afterAll(removeScratch);

test.each(TARGETS)('a short run of the fuzzer finds no fault in $name', async (target) => {
  await expect(fuzz(target, { seed: 1, runs: 150 })).resolves.toBeUndefined();
});
